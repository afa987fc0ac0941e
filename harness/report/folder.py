"""The report folder. Only our own files are ever replaced; anything else in it is left alone."""

import contextlib
import gc
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..world.files import write_whole
from . import cucumber, messages, page, results
from .pickles import Pickles

JUNIT = "junit.xml"
PAGE = "index.html"
CUCUMBER = "cucumber.json"
MESSAGES = "cucumber.ndjson"
#: Files whose names are common, and what ours say near their start.
SIGNATURES = {
    PAGE: 'name="generator" content="crewspec"',
    results.FILE_NAME: results.FORMAT,
    MESSAGES: '"name":"crewspec"',
}
#: By name, not as `*`: the folder may hold work of the user's too.
IGNORED = (".gitignore", *SIGNATURES, CUCUMBER, JUNIT, "conversations/*Z/", ".*.new")


class Unusable(Exception):
    """Reports cannot go in that folder."""


def prepare(folder: Path) -> None:
    """Fail before the run, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, signature in SIGNATURES.items():
            if (folder / name).exists():
                with (folder / name).open("rb") as file:
                    if signature.encode() not in file.read(500):
                        raise Unusable(f"{folder / name} is not crewspec's, and would be replaced")
        (folder / JUNIT).open("a").close()
        if not (folder / ".gitignore").exists():
            lines = ["# Written by crewspec.", *(f"/{name}" for name in IGNORED)]
            write_whole(folder / ".gitignore", "\n".join(lines) + "\n")
    except OSError as error:
        raise Unusable(f"cannot write reports in {folder}: {error.strerror}") from None


def refresh(folder: Path, run: results.Results) -> None:
    """The two files that are worth reading before the run has ended."""
    write_whole(folder / PAGE, page.render(run))
    write_whole(folder / results.FILE_NAME, results.dumps(run))


def write(folder: Path, run: results.Results, parsed: Mapping[str, Any] = {}) -> None:
    refresh(folder, run)
    pickles = Pickles(run.sources, parsed)
    write_whole(folder / CUCUMBER, cucumber.dumps(run, pickles))
    write_whole(folder / MESSAGES, messages.dumps(run, pickles))


@contextlib.contextmanager
def no_collecting() -> Iterator[None]:
    """Reports make no garbage, and looking for it among so many objects would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
