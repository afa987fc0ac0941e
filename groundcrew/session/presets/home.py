"""A confined agent CLI's own home, made for each launch and thrown away after it.

So nothing that the agent writes there can make the CLI run code at its next start.
"""

from pathlib import Path

from groundcrew.sandbox.logins import Login
from groundcrew.sandbox.policy import read, write
from groundcrew.session.confinement.outfit import Outfit
from groundcrew.session.model import Launch
from groundcrew.session.presets.base import Preset


def furnish(preset: Preset, launch: Launch, outfit: Outfit, home: Path) -> Login:
    users = preset.users_home(launch)
    home.mkdir(mode=0o700)
    for name in preset.customisations:
        if (part := users / name).exists():
            (home / name).symlink_to(part)
            # People link these from a repo of dotfiles, one by one too.
            links = filter(Path.is_symlink, part.iterdir()) if part.is_dir() else ()
            outfit.grants += read(part, *links)
    conversations, variables = preset.prepare_confined(launch, home)
    conversations.mkdir(mode=0o700, parents=True, exist_ok=True)
    outfit.grants += write(home, conversations)
    outfit.environment |= variables | {preset.home_variable: str(home)}
    return Login(str(users / preset.login_file), str(home / preset.login_file))
