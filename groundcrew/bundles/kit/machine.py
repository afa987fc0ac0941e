"""What this machine is called on a tracker: a name for people, and a random id that alone counts.

Neither comes from the host's name, which two machines may share and a public issue would give away.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from .protocol import scratch_path, set_aside, setting

_LONGEST_NAME = 63


def name() -> str:
    """Such as `crew-1a2b3c4d`. The id is made when it is first needed."""
    given = re.sub(r"[^\w.]+", "-", setting("GROUNDCREW_MACHINE")).strip("-")
    return f"{given[:_LONGEST_NAME] or 'crew'}-{_own_id() or _new_id()}"


def id_in(machine: str) -> str:
    return machine.strip().rpartition("-")[2].lower()


def is_this_one(machine: str) -> bool:
    return id_in(machine) == _own_id()


def _own_id() -> str | None:
    file = scratch_path("machine-id")
    try:
        found = re.fullmatch(rb"([0-9a-f]{8})\s*", Path(file).read_bytes())
    except FileNotFoundError:
        return None
    if not found:
        set_aside(file)
    return found[1].decode() if found else None


def _new_id() -> str | None:
    draft = Path(scratch_path(f"machine-id.{os.urandom(4).hex()}"))
    with draft.open("w") as file:
        print(os.urandom(4).hex(), file=file, flush=True)
        os.fsync(file.fileno())
    with suppress(FileExistsError):  # another call got there first
        os.link(draft, scratch_path("machine-id"))
    draft.unlink()
    return _own_id()
