"""The user's git config, as a sandbox is shown it."""

import os
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import places
from groundcrew.foundation.recent import Recent
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.policy import read

_NAMES_A_FILE = (
    *("core.excludesfile", "core.attributesfile", "core.hookspath"),
    *("commit.template", "gpg.ssh.allowedsignersfile"),
)

_settings: Recent[list[tuple[str, str]]] = Recent(seconds=5)


def show(builder: PolicyBuilder) -> list[tuple[str, str]]:
    """Gives all of its settings."""
    folder = places.config_home().parent / "git"
    chosen = builder.environment.get("GIT_CONFIG_GLOBAL")
    unread = [Path(chosen)] if chosen else [folder / "config", Path.home() / ".gitconfig"]
    builder.grants += read(folder / "ignore", folder / "attributes")
    settings: list[tuple[str, str]] = []
    # An included file is appended, and so read in its turn.
    for file in unread:
        builder.grants += read(file)
        for key, value in _settings_in(file):
            path = Path(os.path.normpath(file.parent / os.path.expanduser(value)))
            if key.startswith("include") and key.endswith(".path") and path not in unread:
                unread.append(path)
            elif key in _NAMES_A_FILE:
                builder.grants += read(path) if value.startswith(("/", "~")) else []
            settings.append((key, value))
    return settings


def _settings_in(file: Path) -> list[tuple[str, str]]:
    with suppress(git.GitError):
        if file.is_file():
            return _settings.get(file, lambda: git.Git(Path("/"), {}).config("--file", file))
    return []
