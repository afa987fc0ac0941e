"""The record of how long each test takes."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ..report.results import ShardTest
from ..world.files import write_whole

A_YEAR = 365 * 24 * 3600


class _Record(msgspec.Struct):
    format: Literal["crewspec-durations"]
    version: Literal[1]
    seconds: dict[str, Annotated[float, msgspec.Meta(ge=0, le=A_YEAR)]]


class BadRecord(Exception):
    """The message names the file, and says what to do."""


def read(path: Path) -> dict[str, float]:
    """Empty if there is no record yet."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()), _Record).seconds
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise BadRecord(f"cannot read the durations in {path}: {error.strerror}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        in_conflict = isinstance(error, json.JSONDecodeError) and "<<<<<<<" in error.doc
        cause = "it has the markers of a merge conflict" if in_conflict else error
        advice = "delete it and record them again, or name another file with --durations-file"
        raise BadRecord(f"{path} is not a record of durations ({cause}); {advice}") from None


def record(path: Path, tests: Iterable[ShardTest]) -> int:
    """Gives how many it wrote. A failed test may have ended early or waited, so it is left out."""
    new = {t.name: round(t.seconds, 3) for t in tests if t.seconds is not None and not t.failed}
    whole = _Record("crewspec-durations", 1, dict(sorted((read(path) | new).items())))
    try:
        write_whole(path, json.dumps(msgspec.to_builtins(whole), indent=2) + "\n")
    except OSError as error:
        raise BadRecord(f"cannot write the durations to {path}: {error.strerror}") from None
    return len(new)
