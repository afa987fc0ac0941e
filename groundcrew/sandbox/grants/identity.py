"""What lets a confined agent commit and push as the user, without holding the user's keys."""

import shlex
from pathlib import Path

from groundcrew.foundation import process
from groundcrew.git import signing
from groundcrew.sandbox import inside
from groundcrew.sandbox.grants import git_config
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.policy import read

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


def equip(builder: PolicyBuilder) -> None:
    _git(builder)
    _signing(builder)
    _ssh(builder)


def _git(builder: PolicyBuilder) -> None:
    git_config.show(builder)

    # Stores and keychains are out of reach, so the supervisor asks them.
    builder.git_settings.append(("credential.helper", ""))
    ask = shlex.join([*inside.command("ask"), "credential"])
    builder.git_settings.append(("credential.helper", f"!{ask}"))


def _signing(builder: PolicyBuilder) -> None:
    """Whether or not the user signs, since a repo that is added later may."""
    ask = shlex.join([*inside.command("ask"), "sign"]) + ' "$(pwd -P)"'
    for kind, program in signing.PROGRAMS.items():
        text = (_SSH_SIGNER if kind == "ssh" else _GPG_SIGNER).format(ask=ask, program=program)
        script = builder.add_file(f"sign-{kind}", text, 0o700)
        builder.git_settings.append((f"gpg.{kind}.program", str(script)))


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
