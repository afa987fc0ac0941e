"""What file modes keep from everyone but root, who needs no powers to read it in a sandbox."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress

from groundcrew.foundation.recent import Recent
from groundcrew.sandbox.policy import Grant, hide, is_within

# How many levels of each are searched. Whole toolchains lie further down in /opt.
SEARCHED = {"/etc": 8, "/usr/local/etc": 8, "/opt": 3}

_found: Recent[list[str]] = Recent(seconds=5)


def hidden(needed: Iterable[str]) -> list[Grant]:
    """All but what holds a `needed` path, as a tool does that was installed under umask 077."""
    if os.getuid() != 0:
        return []
    private = _found.get(None, _search)
    needed = list(needed)
    return hide(*(path for path in private if not any(is_within(it, path) for it in needed)))


def _search() -> list[str]:
    return [path for top, levels in SEARCHED.items() for path in _private_in(top, levels)]


def _private_in(folder: str, levels: int) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            # Git stops at a config that it cannot read, and is shown a copy with no logins.
            if not (entry.is_symlink() or entry.name == "gitconfig"):
                yield from _private_of(entry, levels)


def _private_of(entry: os.DirEntry[str], levels: int) -> Iterator[str]:
    with suppress(OSError):
        if not entry.stat().st_mode & (stat.S_IXOTH if entry.is_dir() else stat.S_IROTH):
            yield entry.path
        elif entry.is_dir() and levels > 1:
            yield from _private_in(entry.path, levels - 1)
