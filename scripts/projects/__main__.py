"""Prints each case's figures, and fails if a step did, or if a second task was not spared."""

import re
import signal
import sys
from pathlib import Path

from benchmarks.world import World

from .cases import MANAGERS, PROJECTS
from .trial import Figures, Trial

# pip and uv ask their index whether anything is newer, and every tool writes a log.
_SLACK_BYTES = 200_000
_ROW = "{:20} {:>5} {:>9} {:>9} {:>6} {:>11} {:>9}"


def main(words: list[str]) -> None:
    crew, faults = [str(Path(sys.executable).with_name("crew"))], []
    cases = [c for c in (*PROJECTS, *MANAGERS) if not words or set(words) & _words_of(c.name)]
    print(_ROW.format("", "task", "plain", "crew", "ratio", "downloaded", "stored"))
    for case in cases:
        try:
            with World(crew, listed=0, confined=True) as world:
                first, second = Trial(case, world).run()
        except (RuntimeError, TimeoutError) as error:
            faults.append(f"{case.name}: {error}")
            continue
        print(_row(case.name, 1, first), _row("", 2, second), sep="\n", flush=True)
        if second.downloaded > min(_SLACK_BYTES, first.downloaded / 10):
            faults.append(f"{case.name}: the second task downloaded its packages again")
        if second.stored > max(_SLACK_BYTES, first.stored / 10):
            faults.append(f"{case.name}: the second task kept a store of its own")
    sys.exit("\n".join(faults) or (None if cases else "No case has that name."))


def _words_of(name: str) -> set[str]:
    return set(re.findall(r"\w+", name))


def _row(name: str, number: int, took: Figures) -> str:
    times = (f"{seconds:.2f} s" for seconds in (took.plain_seconds, took.seconds))
    sizes = (f"{size / 1000:,.0f} kB" for size in (took.downloaded, took.stored))
    return _ROW.format(name, number, *times, f"{took.seconds / took.plain_seconds:.2f}", *sizes)


signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its sessions are ended
main(sys.argv[1:])
