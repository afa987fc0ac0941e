"""Leads a confined git to the supervisor, whichever way it reaches for a remote.

No URL is rewritten, so gh and other tools see each remote as it is.
"""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, names, places, process, untrusted
from groundcrew.foundation.recent import Recent
from groundcrew.sandbox import inside
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.policy import hide, read

_HTTP_HELPERS = ("git-remote-http", "git-remote-https")
_SSH_CONFIG = """\
ProxyCommand {tunnel} %h %p
ControlPath none
BatchMode yes
UpdateHostKeys no
Include "{folder}/config"
Host *
UserKnownHostsFile "{folder}/known_hosts"
"""

_copies: Recent[None] = Recent(seconds=2)


def equip(builder: PolicyBuilder, passed: Sequence[str]) -> None:
    """With a login that is `passed`, git goes to that kind of remote by itself."""
    builder.has_login = "https" in passed or "ssh-agent" in passed
    if "https" not in passed:
        _http(builder)
    _ssh(builder, has_agent="ssh-agent" in passed)
    _lfs(builder)
    builder.git_settings.append(("credential.helper", ""))
    builder.git_settings.append(("credential.helper", f"!{shlex.join(_as('credential'))}"))
    # Nobody is there to type a password.
    builder.environment.setdefault("GIT_TERMINAL_PROMPT", "0")


def _http(builder: PolicyBuilder) -> None:
    """Git looks among its own programs first, so it is given a copy of that folder."""
    real, helper = git.programs_folder(), _as("http")
    ours = places.state_home() / "git-programs" / names.file_stem(shlex.join([*helper, str(real)]))
    _copies.get(ours, lambda: _copy_programs(real, ours, helper))
    builder.grants += read(ours)
    builder.environment["GIT_EXEC_PATH"] = str(ours)


def _copy_programs(real: Path, ours: Path, helper: list[str]) -> None:
    """Every sandbox reads this one copy, so it is only ever added to or mended."""
    for folder in (ours.parent, ours):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with os.scandir(ours) as entries:
        links = {entry.name for entry in entries if entry.is_symlink()}
    programs = set(files.names_in(real))
    for name in programs.difference(links, _HTTP_HELPERS):
        with suppress(FileExistsError):  # another crew is at it too
            os.symlink(f"{real}/{name}", f"{ours}/{name}")
    for name in programs.intersection(_HTTP_HELPERS):
        script = f'#!/bin/sh\nexec {shlex.join([*helper, str(real / name)])} "$@"\n'
        if files.read(ours / name) != os.fsencode(script):
            if (ours / name).is_dir():
                untrusted.delete(ours / name)
            files.write_script(ours / name, script, 0o700)


def _ssh(builder: PolicyBuilder, *, has_agent: bool) -> None:
    """As a program named ssh, since a tool may set `GIT_SSH_COMMAND` for the git that it runs."""
    agent = os.environ.get("SSH_AUTH_SOCK")
    if has_agent:
        users = {k: os.environ[k] for k in ("SSH_AUTH_SOCK", "GIT_SSH_COMMAND") if k in os.environ}
        builder.environment = users | builder.environment
        builder.sockets += filter(None, [builder.environment.get("SSH_AUTH_SOCK")])
    elif agent:
        builder.grants += hide(agent)  # a socket can be used even where it is read-only
    ssh = process.find_program("ssh", builder.environment.get("PATH"))
    if ssh is None:
        return
    folder = Path.home() / ".ssh"
    builder.grants += read(folder / "config", folder / "known_hosts", *folder.glob("*.pub"))
    builder.grants += read("/etc/ssh/ssh_known_hosts")
    tunnel = shlex.join(inside.command("tunnel")).replace("%", "%%")
    config = str(builder.add_file("ssh-config", _SSH_CONFIG.format(tunnel=tunnel, folder=folder)))
    if has_agent:
        builder.add_program("ssh", [ssh, "-F", config])
    else:
        builder.add_program("ssh", [*_as("ssh"), ssh, config])
        builder.git_settings.append(("core.sshCommand", shlex.quote(f"{builder.kit}/bin/ssh")))
        builder.git_settings.append(("ssh.variant", "ssh"))


def _lfs(builder: PolicyBuilder) -> None:
    program, *arguments = inside.command("lfs")
    builder.git_settings += [
        ("lfs.standalonetransferagent", "groundcrew"),
        ("lfs.customtransfer.groundcrew.path", program),
        ("lfs.customtransfer.groundcrew.args", shlex.join(arguments)),
    ]


def _as(role: str) -> list[str]:
    return [*inside.command("remote"), role]
