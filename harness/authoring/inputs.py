"""The files that decide what a feature's steps mean, and telling when a file has changed."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..gherkin.project import folders_above
from ..settings import find

Stamps = dict[Path, tuple[int, int]]


def step_files(folder: Path) -> Iterator[Path]:
    """The settings, and the author's own steps, of the features in `folder`."""
    if settings := find(folder):
        yield settings
    for above in folders_above(folder) if folder.exists() else []:
        yield above / "conftest.py"
        for inside, _, names in os.walk(above / "steps"):
            wanted = (name for name in names if name.lower().endswith((".py", ".feature")))
            yield from (Path(inside, name) for name in wanted)


def stamps(paths: Iterable[Path]) -> Stamps:
    """Of those that are there."""
    found = {}
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            found[path] = (status.st_mtime_ns, status.st_size)
    return found
