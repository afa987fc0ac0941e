"""What lets a confined agent commit and push as the user, without holding the user's keys."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import places, process
from groundcrew.foundation.recent import Recent
from groundcrew.git import signing
from groundcrew.sandbox import inside
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.policy import read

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
# Verifying stays inside, as does signing with a key that was made there, as by a project's tests.
_GPG_SIGNER = """\
#!/bin/sh
[ "$2" = -bsau ] && [ -z "$GNUPGHOME" ] || exec {program} "$@"
exec {ask}
"""
_SSH_SIGNER = """\
#!/bin/sh
[ "$2" = sign ] && ! grep -qs 'PRIVATE KEY' "$6" "${{6%.pub}}" || exec {program} "$@"
for file; do :; done
{ask} < "$file" > "$file.sig"
"""

_settings: Recent[list[tuple[str, str]]] = Recent(seconds=5)


def equip(builder: PolicyBuilder) -> None:
    _git(builder)
    _signing(builder)
    _ssh(builder)
    gh = builder.environment.get("GH_CONFIG_DIR") or places.config_home().parent / "gh"
    builder.grants += read(gh)


def _git(builder: PolicyBuilder) -> None:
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

    # Stores and keychains are out of reach, so the supervisor asks them. gh's helper works inside.
    builder.git_settings.append(("credential.helper", ""))
    builder.git_settings += [
        (key, value)
        for key, value in settings
        if key.startswith("credential.") and value.endswith(" auth git-credential")
    ]
    ask = shlex.join([*inside.command("ask"), "credential"])
    builder.git_settings.append(("credential.helper", f"!{ask}"))


def _signing(builder: PolicyBuilder) -> None:
    """Whether or not the user signs, since a repo that is added later may."""
    ask = shlex.join([*inside.command("ask"), "sign"]) + ' "$(pwd -P)"'
    for kind, program in signing.PROGRAMS.items():
        text = (_SSH_SIGNER if kind == "ssh" else _GPG_SIGNER).format(ask=ask, program=program)
        script = builder.add_file(f"sign-{kind}", text, 0o700)
        builder.git_settings.append((f"gpg.{kind}.program", str(script)))


def _settings_in(file: Path) -> list[tuple[str, str]]:
    with suppress(git.GitError):
        if file.is_file():
            return _settings.get(file, lambda: git.Git(Path("/"), {}).config("--file", file))
    return []


def _ssh(builder: PolicyBuilder) -> None:
    """As a program named ssh, since the user's core.sshCommand would replace a variable's."""
    ssh = process.find_program("ssh", builder.environment.get("PATH"))
    if ssh is None:
        return
    folder = Path.home() / ".ssh"
    builder.grants += read(folder / "config", folder / "known_hosts", *folder.glob("*.pub"))
    builder.grants += read("/etc/ssh/ssh_known_hosts")
    if agent := builder.environment.get("SSH_AUTH_SOCK"):
        builder.sockets.append(agent)
    tunnel = shlex.join(inside.command("tunnel")).replace("%", "%%")
    config = builder.add_file("ssh-config", _SSH_CONFIG.format(tunnel=tunnel, folder=folder))
    builder.add_program("ssh", [ssh, "-F", str(config)])
