"""What lets a confined agent commit and push as the user, without holding the user's keys."""

import shlex
from collections.abc import Sequence

from groundcrew.git import signing
from groundcrew.sandbox import inside
from groundcrew.sandbox.grants import git_config, transports
from groundcrew.sandbox.grants.builder import PolicyBuilder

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


def equip(builder: PolicyBuilder, passed_logins: Sequence[str]) -> None:
    git_config.show(builder)
    transports.equip(builder, passed_logins)
    _signing(builder)


def _signing(builder: PolicyBuilder) -> None:
    """Whether or not the user signs, since a repo that is added later may."""
    ask = shlex.join([*inside.command("ask"), "sign"]) + ' "$(pwd -P)"'
    for kind, program in signing.PROGRAMS.items():
        text = (_SSH_SIGNER if kind == "ssh" else _GPG_SIGNER).format(ask=ask, program=program)
        script = builder.add_file(f"sign-{kind}", text, 0o700)
        builder.git_settings.append((f"gpg.{kind}.program", str(script)))
    # The user's own would ask the ssh-agent. The supervisor picks the key, whatever this says.
    builder.git_settings.append(("gpg.ssh.defaultKeyCommand", "echo key::ssh-of-the-user"))
