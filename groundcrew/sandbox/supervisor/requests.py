"""What the supervisor does on the host when its agent asks."""

import os
import socket
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.git import signing
from groundcrew.sandbox.git import local_remotes
from groundcrew.sandbox.git.keeper import Keeper
from groundcrew.sandbox.inside.ask import GIT_SERVICES, NOT_SERVED
from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.refusals import Refusals

# Makes `crew` refuse everything but the in-session commands and status of that task.
ONLY_TASK = "GROUNDCREW_ONLY_TASK"
# The descriptor of the connection, by which a command that waits can tell that its caller has gone.
CALLER = "GROUNDCREW_CALLER"
MAX_REQUEST_BYTES = 1 << 20
_CREDENTIAL_SECONDS = 60
_NOTHING = process.Finished(0, b"", b"")


class Requests:
    def __init__(
        self, task_id: str, keeper: Keeper, network: hosts.Network, refusals: Refusals
    ) -> None:
        self._refusals = refusals
        self._task_id = task_id
        self._keeper = keeper
        self._network = network

    def serve(self, connection: socket.socket) -> None:
        start, streams, _, _ = socket.recv_fds(connection, 1, 3)
        try:
            with connection.makefile("rb") as reader:
                request = start + reader.read(MAX_REQUEST_BYTES)
                answer = self._carry_out(request, streams, connection.fileno())
        except (OSError, CrewError) as error:
            answer = _refusal(str(error))
        finally:
            for descriptor in streams:
                os.close(descriptor)
        head = b"%d %d\n" % (answer.exit_code % 256, len(answer.stdout))
        connection.sendall(head + answer.stdout + answer.stderr)

    def _carry_out(self, request: bytes, streams: list[int], caller: int) -> process.Finished:
        if len(request) > MAX_REQUEST_BYTES:
            return _refusal(f"the arguments pass the limit of {MAX_REQUEST_BYTES:,} bytes.")
        match os.fsdecode(request).split("\0")[:-1]:
            case ["crew", *argv]:
                self._keeper.tend()  # so that it sees the commit of a moment ago
                crew = process.own_python("-m", "groundcrew", *argv)
                variables = os.environ | {ONLY_TASK: self._task_id, CALLER: str(caller)}
                return process.run(crew, cwd=Path("/"), env=variables, pass_fds=[caller])
            case ["credential", "get", description]:
                return self._credential(description)
            case ["credential", *_]:  # store and erase
                return _NOTHING
            case ["sign", folder, payload]:
                return self._sign(Path(folder), os.fsencode(payload))
            case [service, repo, path, protocol] if service in GIT_SERVICES and len(streams) == 3:
                for private in self._keeper.repositories():
                    if private.repo == repo and (at := local_remotes.find(private, service, path)):
                        status = local_remotes.serve(private, service, at, protocol, streams)
                        return process.Finished(status, b"", b"")
                return process.Finished(NOT_SERVED, b"", b"")
        return _refusal("the supervisor does not know that request.")

    def _sign(self, folder: Path, payload: bytes) -> process.Finished:
        """With the key of the clone whose worktree git runs in, or else the user's usual one."""
        for private in self._keeper.repositories():
            if folder.is_relative_to(private.worktree):
                clone = git.in_clone(private.common, private.clone)
                return signing.sign(clone, dict(clone.config()), payload)
        anywhere = git.Git(Path("/"), {})
        return signing.sign(anywhere, dict(anywhere.config()), payload)

    def _credential(self, description: str) -> process.Finished:
        """The login that the user's own git would send to a remote of one of the task's repos."""
        wanted = dict(line.partition("=")[::2] for line in description.splitlines())
        scheme, site = wanted.get("protocol"), hosts.parse(wanted.get("host", ""))
        usual_port = {"https": 443, "http": 80}.get(scheme or "")
        if not (site and usual_port):
            return _NOTHING
        for private in self._keeper.repositories():
            users = git.in_clone(private.common, Path("/"))
            for url in os.fsdecode(users.attempt("remote", "-v").stdout).split():
                if (
                    url.startswith(f"{scheme}://")
                    and hosts.of_url(url) == site
                    and self._network.allows(hosts.Address(site.host, site.port or usual_port))
                ):
                    return _login_for(url, users)
        return _NOTHING


def _login_for(url: str, clone: git.Git) -> process.Finished:
    question = os.fsencode(f"url={url}\n")
    filled = clone.attempt("credential", "fill", stdin=question, timeout=_CREDENTIAL_SECONDS)
    lines = filled.stdout.splitlines(keepends=True)
    login = (line for line in lines if line.startswith((b"username=", b"password=")))
    return process.Finished(0, b"".join(login), b"")


def _refusal(text: str) -> process.Finished:
    return process.Finished(1, b"", f"crew: {text}\n".encode(errors="replace"))
