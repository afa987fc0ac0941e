"""Things in the state folder that are of the wrong type, such as a file where a folder belongs.

None can hold anything of crew's, and each would be in the way of every task. Readers take one for
absent, and a command that writes first moves it aside.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import places
from groundcrew.foundation.log import Log

ASIDE = "set-aside"

# A folder, with what it holds; None for a file. `*` is any name. Anything else is left alone.
Layout = dict[str, "Layout | None"]
_LAYOUT: Layout = {
    "accepted-configs": {"*": None},
    "attic": {"*": {}},
    "caches": {"layers": {"*": {}}, "repos": {"*": None}},
    "dispatch.json": None,
    "forge-scratch": {"*": {}},
    "git-programs": {"*": {}},
    "groundcrew.jsonl": None,
    "handovers": {"*": None},
    "last-good-configs": {"*": None},
    "launch-failures.json": None,
    "ledger": {},
    "locks": {"*": None},
    "notices": {"opened": None, "told": {}, "waiting": {"*": None}},
    "package-indexes.json": None,
    "past": {},
    "pull-requests.json": None,
    "reserve": None,
    "runs": {},
    "scratch": {},
    "screens.json": None,
    "sessions": {"*": {}},
    "source-scratch": {"*": {}},
    "standings": {"*": None},
    "time-worked.json": None,
    "usage.json": None,
}


def find() -> list[Path]:
    return sorted(map(Path, _misfits_in(str(places.state_home()), _LAYOUT)))


def set_aside() -> None:
    moved = {}
    for path in find():
        with suppress(OSError):  # another command got there first, or whoever needs it will say
            (aside := places.state_home() / ASIDE).mkdir(mode=0o700, exist_ok=True)
            moved[path] = path.rename(aside / f"{path.name}.{os.urandom(4).hex()}")
    for path, place in moved.items():  # only now, since the log may have been one of them
        message = f"{path} was of the wrong type, so it has been moved to {place}"
        Log("shell").warn("state_set_aside", message)


def _misfits_in(folder: str, layout: Layout) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name if entry.name in layout else "*"
            if name not in layout or entry.name.startswith("."):
                continue
            inner = layout[name]
            # A link, as from the log to /dev/stdout, is the user's own doing.
            is_special = not (entry.is_dir() or entry.is_file() or entry.is_symlink())
            if is_special or entry.is_dir() != (inner is not None):
                if os.path.lexists(entry.path):  # else it was removed a moment ago
                    yield entry.path
            elif inner:
                yield from _misfits_in(entry.path, inner)
