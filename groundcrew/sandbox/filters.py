"""A git filter's sandbox: it reads a worktree and its git folders, with no writing or network."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from groundcrew.sandbox.git import access
from groundcrew.sandbox.grants import machine
from groundcrew.sandbox.policy import Grant, Policy, is_within, read
from groundcrew.sandbox.runners import runner


def command(
    workspaces: Path, worktree: Path, readable: Sequence[Path], filters: Sequence[str]
) -> tuple[str, ...]:
    """What goes before git. A name in `workspaces` may be a link, and so grants nothing."""
    access.require_no_links(worktree)
    agents = os.path.realpath(workspaces)
    named = [path for path in _files_named(filters) if not is_within(_place_of(path), agents)]
    # As if they were on PATH, so that a Python brings its virtual environment.
    folders = [os.environ.get("PATH", os.defpath), *map(os.path.dirname, named)]
    grants = [
        *machine.readable({"PATH": ":".join(folders)}, untrusted=agents),
        *(grant for path in named for grant in machine.program(path)),
        *machine.crews_own_files(),
        *read(*readable),
        Grant(str(worktree), "read", source=str(worktree)),
    ]
    return tuple(runner.command(Policy(grants=grants, cwd=str(worktree))))


def _files_named(filters: Sequence[str]) -> Iterator[str]:
    """As `nbstripout --install` names the Python that it was installed with."""
    for line in filters:
        with suppress(ValueError):
            words = map(os.path.expanduser, shlex.split(line))
            yield from (word for word in words if os.path.isabs(word) and os.path.isfile(word))


def _place_of(path: str) -> str:
    return os.path.realpath(os.path.dirname(path))
