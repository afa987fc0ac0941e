"""The ssh command that the user's own git would run for a remote."""

import os
import shlex

from groundcrew import git
from groundcrew.foundation import process
from groundcrew.sandbox.remotes.own import Remote

_CONFIG_SECONDS = 10


class Ssh:
    def __init__(self, remote: Remote) -> None:
        self._remote, place = remote, remote.place
        self._config = git.clone_config(remote.private.common)
        program = shlex.quote(os.environ.get("GIT_SSH", "ssh"))
        line = os.environ.get("GIT_SSH_COMMAND") or self._config.get("core.sshcommand", program)
        self._program = ["/bin/sh", "-c", f'{line} "$@"', "ssh"]
        host = f"{place.user}@" * bool(place.user) + place.host.strip("[]")
        self._target = ["-p", str(place.port), host] if place.port else [host]
        # Git too tells OpenSSH from other programs by this.
        asked = process.run(
            [*self._program, "-G", *self._target],
            cwd=remote.private.clone,
            env=remote.users.environment(),
            timeout=_CONFIG_SECONDS,
        )
        lines = os.fsdecode(asked.stdout).splitlines() if asked.ok else []
        self._settings = dict(line.partition(" ")[::2] for line in lines)

    @property
    def server(self) -> str:
        """The host and port that an alias in the user's ssh config stands for."""
        host, port = self._settings.get("hostname"), self._settings.get("port")
        if not (host and port):
            return self._remote.place.server
        return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

    def command(self) -> list[str]:
        remote = self._remote
        key = f"remote.{remote.name}.{remote.service.replace('-', '')}"
        program = self._config.get(key, f"git-{remote.service}")
        # A forge's shell expects these quotes, even around a path that needs none.
        path = "'" + remote.place.path.replace("'", r"'\''") + "'"
        options = ["-o", "SendEnv=GIT_PROTOCOL"] if self._settings else []
        return [*self._program, *options, *self._target, f"{program} {path}"]
