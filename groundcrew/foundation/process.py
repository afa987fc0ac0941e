"""Child processes, held to a deadline and an output limit."""

import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.foundation.text import without_logins

_CHUNK = 1 << 16
_EXIT_CHECK_SECONDS = 0.05
_GRACE_SECONDS = 1.0

CutOff = Literal["time", "output"]

_children: set[subprocess.Popen[bytes]] = set()
_spawning: set[int] = set()  # threads whose child may be running, and is not yet in `_children`
_abandoned = False


class Finished(msgspec.Struct, frozen=True):
    exit_code: int
    stdout: bytes
    stderr: bytes
    cut_off: CutOff | None = None

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.cut_off is None

    @property
    def complaint(self) -> str:
        """The end of what it wrote to stderr, or else to stdout, for an error message."""
        said = (self.stderr.strip() or self.stdout.strip())[-20_000:].decode(errors="replace")
        return without_logins(said)[-2000:]


def run(
    argv: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    timeout: float | None = None,
    max_output: int | None = None,
    pass_fds: Sequence[int] = (),
) -> Finished:
    """Past a limit, the child is ended with its children. Raises OSError if it cannot start.

    The child gets a session of its own, so it has no terminal to ask for a password on.
    """
    try:
        _spawning.add(threading.get_ident())
        _stop_if_abandoned()
        child = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            pass_fds=pass_fds,
        )
        _children.add(child)
    finally:
        _spawning.discard(threading.get_ident())
    with child:
        cut_off: CutOff | None = "time"
        try:
            stdout, stderr, cut_off = _exchange(child, stdin, timeout, max_output)
        finally:
            if cut_off:
                _end(child)
            _children.discard(child)
    _stop_if_abandoned()
    return Finished(child.returncode, stdout, stderr, cut_off)


def abandon_children() -> None:
    """For a process on its way out: end its children, and stop the threads that wait on them.

    Those threads must not take the kill for a failure of the child and record it as one.
    """
    global _abandoned
    _abandoned = True
    while _spawning - {threading.get_ident()}:
        time.sleep(0.001)
    for child in list(_children):
        _end(child)


def own_python(*arguments: str) -> list[str]:
    """This interpreter, deaf to PYTHON* variables and the current folder, which an agent sets."""
    return [sys.executable, "-E", "-P", "-X", "utf8", *arguments]


def find_program(name: str, path: str | None = None) -> str | None:
    """What a shell would run for `name`. (`shutil.which` costs 5 ms to import.)"""
    folders = [""] if "/" in name else os.get_exec_path(None if path is None else {"PATH": path})
    candidates = (os.path.join(folder, name) for folder in folders)
    return next((c for c in candidates if os.access(c, os.X_OK) and os.path.isfile(c)), None)


def _stop_if_abandoned() -> None:
    if _abandoned:
        raise KeyboardInterrupt


def _exchange(
    child: subprocess.Popen[bytes], stdin: bytes, timeout: float | None, max_output: int | None
) -> tuple[bytes, bytes, CutOff | None]:
    """`communicate`, but it bounds the output and does not wait for a daemon left on the pipes."""
    assert child.stdout is not None
    assert child.stderr is not None
    deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
    stdout, stderr = bytearray(), bytearray()
    reading = {child.stdout.fileno(): stdout, child.stderr.fileno(): stderr}
    unsent = memoryview(stdin)
    poller = select.poll()
    for descriptor in reading:
        poller.register(descriptor, select.POLLIN)
    if child.stdin:
        poller.register(child.stdin, select.POLLOUT)

    cut_off: CutOff | None = None
    while reading and not cut_off:
        exited = child.poll() is not None
        ready = poller.poll(0 if exited else _EXIT_CHECK_SECONDS * 1000)
        if exited and not ready:
            break
        for descriptor, _ in ready:
            if descriptor not in reading:
                unsent = _send(descriptor, unsent)
                if not unsent and child.stdin:
                    poller.unregister(descriptor)
                    child.stdin.close()
            elif chunk := os.read(descriptor, _CHUNK):
                reading[descriptor] += chunk
            else:
                poller.unregister(descriptor)
                del reading[descriptor]
        if max_output is not None and len(stdout) + len(stderr) > max_output:
            cut_off = "output"
        elif time.monotonic() > deadline:
            cut_off = "time"

    if not cut_off and timeout is not None and not _exits_by(child, deadline):
        cut_off = "time"
    return bytes(stdout), bytes(stderr), cut_off


def _send(descriptor: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(descriptor, unsent[: select.PIPE_BUF]) :]
    except BrokenPipeError:
        return unsent[:0]


def _exits_by(child: subprocess.Popen[bytes], deadline: float) -> bool:
    if child.poll() is None and hasattr(os, "pidfd_open"):
        # `wait` with a timeout naps for a millisecond or more, as long as a short git takes in all.
        with suppress(OSError), open(os.pidfd_open(child.pid), "rb", buffering=0) as ending:
            poller = select.poll()
            poller.register(ending, select.POLLIN)
            poller.poll(min(max(deadline - time.monotonic(), 0), _EXIT_CHECK_SECONDS) * 1000)
    with suppress(subprocess.TimeoutExpired):
        child.wait(max(deadline - time.monotonic(), 0))
    return child.returncode is not None


def _end(child: subprocess.Popen[bytes]) -> None:
    # SIGTERM first, so that git removes its lock files.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGTERM)
        _exits_by(child, time.monotonic() + _GRACE_SECONDS)
        os.killpg(child.pid, signal.SIGKILL)
