"""One request to a remote, and the programs that run on the host for it."""

import os
import re
import signal
import socket
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from groundcrew import git
from groundcrew.foundation import files, process
from groundcrew.foundation.text import without_logins
from groundcrew.git import config_file
from groundcrew.sandbox.remotes import own

_GLANCE_SECONDS, _GRACE_SECONDS = 0.5, 5
_MAX_ERROR_BYTES = 16_000
# These say how the clone lies on its disk, or have had their say in the remote's URL.
_NOT_FOR_A_STAND_IN = re.compile(
    r"core\.(bare|worktree|repositoryformatversion)$|(extensions|include|includeif|url)\."
    r"|(remote|remotes|branch|submodule)\.|lfs\.(storage|fetch|skipdownloaderrors)"
)
_OF_THE_REMOTE = ("proxy", "proxyauthmethod", "lfsurl", "lfspushurl")


class Streams(msgspec.Struct, frozen=True):
    """To and from the other side of a conversation."""

    reader: IO[bytes]
    writer: IO[bytes]


class Errand:
    def __init__(
        self, remote: own.Remote, agent: Streams, caller: socket.socket, scratch: Path
    ) -> None:
        self.remote, self.agent, self.scratch = remote, agent, scratch
        self.status = 0
        self._caller = caller
        self._errors = scratch / "errors"

    @contextmanager
    def running(
        self,
        argv: Sequence[str | Path],
        environment: Mapping[str, str],
        *,
        stdin: IO[bytes] | int = subprocess.PIPE,
        stdout: IO[bytes] | int = subprocess.PIPE,
        pass_fds: Sequence[int] = (),
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """It has no terminal to ask for a password on, and is ended if the agent stops waiting."""
        with self._errors.open("ab") as errors:
            child = subprocess.Popen(
                argv,
                cwd=self.remote.private.clone,
                env=environment,
                stdin=stdin,
                stdout=stdout,
                stderr=errors,
                pass_fds=pass_fds,
                start_new_session=True,
            )
        ended = threading.Event()
        threading.Thread(target=self._watch, args=(child, ended), daemon=True).start()
        try:
            yield child
        finally:
            for pipe in filter(None, (child.stdin, child.stdout)):
                with suppress(BrokenPipeError):
                    pipe.close()
            self.status = child.wait()
            ended.set()

    def run(self, users: git.Git, *arguments: str | Path) -> bool:
        """For as long as the agent waits. Says whether it succeeded."""
        nothing, argv = subprocess.DEVNULL, users.argv(*arguments)
        with self.running(argv, users.environment(), stdin=nothing, stdout=nothing):
            pass
        return self.status == 0

    def join_agent_to(self, argv: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        with self.running(argv, environment, stdin=self.agent.reader, stdout=self.agent.writer):
            pass

    def say(self, text: str) -> None:
        with self._errors.open("ab") as errors:
            errors.write(os.fsencode(f"crew: {text}\n"))

    def finished(self) -> process.Finished:
        """Git's complaints may quote a URL with its login."""
        errors = os.fsencode(without_logins(os.fsdecode(files.read(self._errors))))
        return process.Finished(self.status, b"", errors[-_MAX_ERROR_BYTES:])

    def stand_in(self, folder: Path, defaults: Sequence[tuple[str, str]] = ()) -> git.Git:
        """A bare repository with the clone's settings, whose `origin` is the remote.

        What is fetched into it does not reach the clone.
        """
        remote, found = self.remote, self.remote.users.config()
        object_format = dict(found).get("extensions.objectformat", "sha1")
        if not folder.exists():
            git.init(folder, object_format)
        settings = [("core.repositoryformatversion", "1"), ("core.bare", "true")]
        settings += [
            ("extensions.objectformat", object_format),
            ("remote.origin.url", remote.address),
        ]
        renamed = {f"remote.{remote.name}.{key}": f"remote.origin.{key}" for key in _OF_THE_REMOTE}
        for key, value in (*defaults, *found):
            is_superprojects = remote.is_submodules and key in ("lfs.url", "lfs.pushurl")
            if key in renamed or not (_NOT_FOR_A_STAND_IN.match(key) or is_superprojects):
                settings.append((renamed.get(key, key), value))
        config_file.write(folder, "config", settings)
        alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return git.Git(remote.private.clone, alone | {"GIT_DIR": str(folder)}, common=folder)

    def _watch(self, child: "subprocess.Popen[bytes]", ended: threading.Event) -> None:
        while not ended.wait(_GLANCE_SECONDS):
            try:
                self._caller.send(b"")
            except OSError:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGTERM)
                    if not ended.wait(_GRACE_SECONDS):
                        os.killpg(child.pid, signal.SIGKILL)
                return


def streams_of(child: "subprocess.Popen[bytes]") -> Streams:
    assert child.stdout is not None
    assert child.stdin is not None
    return Streams(child.stdout, child.stdin)
