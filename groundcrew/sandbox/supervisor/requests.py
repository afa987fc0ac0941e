"""What the supervisor does on the host when its agent asks."""

import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from groundcrew import git
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.git import signing
from groundcrew.sandbox.git.keeper import Keeper

if TYPE_CHECKING:
    from groundcrew.sandbox.supervisor.remote_desk import RemoteDesk

# Makes `crew` refuse everything but the in-session commands and status of that task.
ONLY_TASK = "GROUNDCREW_ONLY_TASK"
# The descriptor of the connection, by which a command that waits can tell that its caller has gone.
CALLER = "GROUNDCREW_CALLER"
MAX_REQUEST_BYTES = 1 << 20


class Requests:
    def __init__(self, task_id: str, keeper: Keeper, remotes: Callable[[], "RemoteDesk"]) -> None:
        self._task_id = task_id
        self._keeper = keeper
        self._remotes = remotes

    def serve(self, connection: socket.socket) -> None:
        start, streams, _, _ = socket.recv_fds(connection, 1, 2)
        try:
            with connection.makefile("rb") as reader:
                request = start + reader.read(MAX_REQUEST_BYTES)
                answer = self._carry_out(request, streams, connection)
        except (OSError, CrewError) as error:
            answer = _refusal(str(error))
        finally:
            for descriptor in streams:
                os.close(descriptor)
        head = b"%d %d\n" % (answer.exit_code % 256, len(answer.stdout))
        connection.sendall(head + answer.stdout + answer.stderr)

    def _carry_out(
        self, request: bytes, streams: list[int], caller: socket.socket
    ) -> process.Finished:
        if len(request) > MAX_REQUEST_BYTES:
            return _refusal(f"the arguments pass the limit of {MAX_REQUEST_BYTES:,} bytes.")
        match os.fsdecode(request).split("\0")[:-1]:
            case ["crew", *argv]:
                self._keeper.tend()  # so that it sees the commit of a moment ago
                crew = process.own_python("-m", "groundcrew", *argv)
                variables = os.environ | {ONLY_TASK: self._task_id, CALLER: str(caller.fileno())}
                return process.run(crew, cwd=Path("/"), env=variables, pass_fds=[caller.fileno()])
            case ["sign", folder, payload]:
                return self._sign(Path(folder), os.fsencode(payload))
            case ["remote", *words]:
                return self._remotes().answer(words, streams, caller)
        return _refusal("the supervisor does not know that request.")

    def _sign(self, folder: Path, payload: bytes) -> process.Finished:
        """With the key of the clone whose worktree git runs in, or else the user's usual one."""
        for private in self._keeper.repositories():
            if folder.is_relative_to(private.worktree):
                clone = git.in_clone(private.common, private.clone)
                return signing.sign(clone, dict(clone.config()), payload)
        anywhere = git.Git(Path("/"), {})
        return signing.sign(anywhere, dict(anywhere.config()), payload)


def _refusal(text: str) -> process.Finished:
    return process.Finished(1, b"", f"crew: {text}\n".encode(errors="replace"))
