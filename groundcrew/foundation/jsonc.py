"""Files that people write by hand: JSON with comments and trailing commas."""

from pathlib import Path
from typing import TypeVar

import msgspec
import pyjson5

from groundcrew.foundation.errors import CrewError

T = TypeVar("T")

MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CrewError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CrewError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise CrewError(f"cannot read {path}: {error.strerror}.") from None


def read(path: Path, shape: type[T]) -> T:
    """Raises a CrewError that names the file, the place or key, and the fix."""
    return parse(read_text(path), path, shape)


def parse(text: str, path: Path, shape: type[T]) -> T:
    try:
        return msgspec.convert(pyjson5.decode(text), shape)
    except (pyjson5.Json5Exception, msgspec.ValidationError) as error:
        from groundcrew.foundation.jsonc_errors import explain

        raise CrewError(explain(error, path, text, shape)) from None
