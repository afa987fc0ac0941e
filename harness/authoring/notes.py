"""What a run tells `--watch` about its files. Each of its workers adds lines to one file."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

Role = Literal["features", "steps", "program", "written"]
Notes = dict[Role, set[Path]]


def note(file: Path, role: Role, paths: Iterable[Path]) -> None:
    with file.open("ab", buffering=0) as notes:
        notes.write(json.dumps([role, list(map(os.path.abspath, paths))]).encode() + b"\n")


def read(file: Path) -> Notes:
    notes: Notes = defaultdict(set)
    for role, paths in map(json.loads, file.read_bytes().splitlines()):
        notes[role].update(map(Path, paths))
    return notes
