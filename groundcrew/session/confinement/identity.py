"""What lets a confined agent commit and push as the user, without holding the user's keys."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from groundcrew import places, process
from groundcrew.sandbox import inside
from groundcrew.sandbox.policy import read
from groundcrew.session.confinement.outfit import Outfit

_NAMES_A_FILE = (
    *("core.excludesfile", "core.attributesfile", "core.hookspath"),
    *("commit.template", "gpg.ssh.allowedsignersfile"),
)
_SSH_CONFIG = """\
ProxyCommand {tunnel} %h %p
ControlPath none
BatchMode yes
UpdateHostKeys no
Include "{folder}/config"
Host *
UserKnownHostsFile "{folder}/known_hosts"
"""


def equip(outfit: Outfit) -> None:
    _git(outfit)
    _ssh(outfit)
    gh = outfit.environment.get("GH_CONFIG_DIR") or places.config_home().parent / "gh"
    outfit.grants += read(gh)


def _git(outfit: Outfit) -> None:
    folder = places.config_home().parent / "git"
    chosen = outfit.environment.get("GIT_CONFIG_GLOBAL")
    unread = [Path(chosen)] if chosen else [folder / "config", Path.home() / ".gitconfig"]
    outfit.grants += read(folder / "ignore", folder / "attributes")
    settings: list[tuple[str, str]] = []
    # An included file is appended, and so read in its turn.
    for file in unread:
        outfit.grants += read(file)
        for key, value in _settings_in(file):
            path = Path(os.path.normpath(file.parent / os.path.expanduser(value)))
            if key.startswith("include") and key.endswith(".path") and path not in unread:
                unread.append(path)
            elif key in _NAMES_A_FILE or (key == "user.signingkey" and value.endswith(".pub")):
                outfit.grants += read(path) if value.startswith(("/", "~")) else []
            settings.append((key, value))

    # Stores and keychains are out of reach, so the supervisor asks them. gh's helper works inside.
    outfit.git_settings.append(("credential.helper", ""))
    outfit.git_settings += [
        (key, value)
        for key, value in settings
        if key.startswith("credential.") and value.endswith(" auth git-credential")
    ]
    ask = shlex.join([*inside.command("ask"), "credential"])
    outfit.git_settings.append(("credential.helper", f"!{ask}"))
    if ("gpg.format", "ssh") not in settings:
        outfit.git_settings += [("commit.gpgsign", "false"), ("tag.gpgsign", "false")]


def _settings_in(file: Path) -> Iterator[tuple[str, str]]:
    if file.is_file():
        listed = process.run(["git", "config", "--file", file, "--list", "-z"], cwd=Path("/"))
        for entry in os.fsdecode(listed.stdout).split("\0")[:-1]:
            key, _, value = entry.partition("\n")
            yield key, value


def _ssh(outfit: Outfit) -> None:
    """As a program named ssh, since the user's core.sshCommand would replace a variable's."""
    ssh = process.find_program("ssh", outfit.environment.get("PATH"))
    if ssh is None:
        return
    folder = Path.home() / ".ssh"
    outfit.grants += read(folder / "config", folder / "known_hosts", *folder.glob("*.pub"))
    outfit.grants += read("/etc/ssh/ssh_known_hosts")
    if agent := outfit.environment.get("SSH_AUTH_SOCK"):
        outfit.sockets.append(agent)
    tunnel = shlex.join(inside.command("tunnel")).replace("%", "%%")
    config = outfit.add_file("ssh-config", _SSH_CONFIG.format(tunnel=tunnel, folder=folder))
    outfit.add_program("ssh", [ssh, "-F", str(config)])
