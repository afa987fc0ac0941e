"""Marks whatever a task's agent or hook starts, so that it can be ended with the workspace.

A daemon leaves its parent and its session, and many clear or write over their environment. On
Linux the mark is therefore a number in the soft limit on file locks, which every descendant
inherits and the kernel has not enforced since 2.4. Elsewhere it is a variable.
"""

import os
import re
import resource
import signal
import sys
import time
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress

from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import GRACE_SECONDS

VARIABLE = "GROUNDCREW_LINEAGE"

# With these, a process that calls crew would act on the agent's task.
_OF_THE_AGENT = ("GROUNDCREW_WORKSPACE", "GROUNDCREW_TASK_ID", "TMUX_PANE")
_RLIMIT_LOCKS = 10
_FAR_ABOVE_ANY_REAL_LIMIT = 1 << 40

Process = tuple[int, int, str]  # its pid, its parent's, and its name


def marking(slug: str) -> str:
    """Shell text. bash and BusyBox call that limit -x, and dash -w."""
    mark = _mark(slug)
    limit = f"ulimit -S -x {mark} 2>/dev/null || ulimit -S -w {mark}; " if _has_limit() else ""
    return f"{limit}export {VARIABLE}={mark}"


def leave() -> None:
    """For a crew that an agent ran, before it starts what serves every task."""
    os.environ.pop(VARIABLE, None)
    if _has_limit():
        resource.setrlimit(_RLIMIT_LOCKS, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def environment_of_no_agent(*also_without: str) -> dict[str, str]:
    """For what an agent's `crew done` starts, and that is not the agent's."""
    dropped = {*_OF_THE_AGENT, *also_without}
    return {name: value for name, value in os.environ.items() if name not in dropped}


def survivors(slug: str) -> dict[int, str]:
    """Names by pid. A tmux server may hold a person's sessions, so it and its panes are spared."""
    return _unspared(_marked([slug])[slug])


def pids_by_slug(slugs: Iterable[str]) -> dict[str, list[int]]:
    """The `survivors` of each, for one look at the machine's processes."""
    return {slug: list(_unspared(found)) for slug, found in _marked(slugs).items()}


def _marked(slugs: Iterable[str]) -> dict[str, list[Process]]:
    marks = {slug: _mark(slug) for slug in slugs}
    found: dict[int, list[Process]] = {mark: [] for mark in marks.values()}
    for mark, process in (_by_limit if _has_limit() else _by_variable)(found):
        found[mark].append(process)
    return {slug: found[mark] for slug, mark in marks.items()}


def _unspared(processes: list[Process]) -> dict[int, str]:
    marked = {it[0]: it for it in processes}

    def is_spared(pid: int) -> bool:
        while pid in marked:
            if pid == os.getpid() or marked[pid][2].startswith("tmux"):
                return True
            pid = marked[pid][1]
        return False

    return {pid: name for pid, _, name in marked.values() if not is_spared(pid)}


def end(slug: str) -> None:
    """Asks once, then insists, and goes round again for any that were being forked meanwhile."""
    began = time.monotonic()
    asked: set[int] = set()
    while (left := survivors(slug)) and (waited := time.monotonic() - began) < 2 * GRACE_SECONDS:
        for pid in left:
            with suppress(ProcessLookupError, PermissionError):
                if waited > GRACE_SECONDS:
                    os.kill(pid, signal.SIGKILL)
                elif pid not in asked:
                    os.kill(pid, signal.SIGTERM)
        asked.update(left)
        time.sleep(0.01)


def _mark(slug: str) -> int:
    return _FAR_ABOVE_ANY_REAL_LIMIT + zlib.crc32(bytes(SessionFolder(slug).path.resolve()))


def _has_limit() -> bool:
    linux = sys.platform == "linux"
    return linux and resource.getrlimit(_RLIMIT_LOCKS)[1] == resource.RLIM_INFINITY


def _by_limit(marks: Container[int]) -> Iterator[tuple[int, Process]]:
    for pid in map(int, filter(str.isdecimal, os.listdir("/proc"))):
        with suppress(OSError):  # it has gone, or is another user's
            if (mark := resource.prlimit(pid, _RLIMIT_LOCKS)[0]) in marks:
                with open(f"/proc/{pid}/stat", errors="replace") as file:
                    name, _, facts = file.read().partition("(")[2].rpartition(")")
                state, parent, *_rest = facts.split()
                if state != "Z":
                    yield mark, (pid, int(parent), name)


def _by_variable(marks: Container[int]) -> Iterator[tuple[int, Process]]:
    import psutil

    for process in psutil.process_iter(["ppid", "name", "environ"]):
        mark = (process.info["environ"] or {}).get(VARIABLE, "")
        if re.fullmatch("[0-9]{1,20}", mark) and int(mark) in marks:
            yield int(mark), (process.pid, process.info["ppid"], process.info["name"] or "")
