"""Finds a workspace's transcripts, and reads their lines."""

import errno
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from io import BufferedReader
from pathlib import Path
from typing import cast

from groundcrew.agents.transcripts.model import Entry, Format, FormatName, Opening, Transcript
from groundcrew.foundation import clock, untrusted
from groundcrew.sandbox.policy import is_within

# Well above a message with the largest pictures that a model takes.
_MAX_LINE_BYTES = 1 << 26
# A power cut may leave a small hole.
_MOST_HOLE_BYTES = 1 << 20
# JavaScript writes half of a character that it has cut in two, which makes the line invalid.
_HALF_CHARACTER = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")


class _NotBegun(Exception):
    """Raised, so that it is not remembered."""


def find(
    name: FormatName,
    roots: Iterable[Path],
    workspace: Path,
    since: float,
    starts: Sequence[str] = (),
) -> list[Transcript]:
    """Those below the `roots` that were begun in the workspace since then, oldest first.

    `starts` are the folders in it where an agent may have begun. They need not be there any more.
    """
    here, found = os.path.realpath(workspace), {}

    def is_ours(opening: Opening) -> bool:
        if opening.folder:
            return is_within(opening.folder, here)
        from hashlib import sha256

        folders = (os.fsencode(Path(here, start)) for start in ("", *starts))
        return any(sha256(it).hexdigest() == opening.folder_sha256 for it in folders)

    for root in map(os.path.realpath, roots):
        for file in _written_since(root, since):
            with suppress(_NotBegun):
                opening = _opening(transcript := Transcript(name, root, file))
                began = clock.epoch(opening.ts)
                if began >= since and is_ours(opening):
                    found[transcript] = began
    return sorted(found, key=found.__getitem__)


def entries(transcript: Transcript) -> Iterator[Entry]:
    """Raises OSError if it cannot be read."""
    parse, seen = format_of(transcript).entries, set()
    with opened(transcript) as file:
        for line in whole_lines(file):
            for entry in parse(line):
                if entry.id is None or entry.id not in seen:
                    seen.add(entry.id)
                    yield entry


def format_of(transcript: Transcript) -> Format:
    return cast(Format, import_module(f"groundcrew.agents.transcripts.{transcript.format}"))


def opened(transcript: Transcript) -> BufferedReader:
    file = untrusted.open_below(Path(transcript.root), transcript.file)
    if _is_mostly_holes(file.fileno()):
        file.close()
        raise OSError(errno.EFBIG, "It is mostly holes", transcript.file)
    return file


def _is_mostly_holes(descriptor: int) -> bool:
    """An agent can make a terabyte of them at once. A compressed file has few blocks too."""
    status = os.fstat(descriptor)
    if status.st_size <= 2 * 512 * status.st_blocks + _MOST_HOLE_BYTES:
        return False
    first_hole = os.lseek(descriptor, 0, os.SEEK_HOLE)
    os.lseek(descriptor, 0, os.SEEK_SET)
    return first_hole < status.st_size


def whole_lines(file: BufferedReader) -> Iterator[bytes]:
    """Leaves the file at the start of a line that is still being written."""
    while line := file.readline(_MAX_LINE_BYTES):
        if not line.endswith(b"\n") and len(line) < _MAX_LINE_BYTES:
            file.seek(-len(line), os.SEEK_CUR)
            return
        if b"\\ud" in line:
            line = _HALF_CHARACTER.sub(lambda found: found[1] or rb"\ufffd", line)
        yield line


def _written_since(root: str, since: float) -> Iterator[str]:
    with suppress(OSError):
        for file in untrusted.files_below(Path(root)):
            with suppress(OSError):
                # A file's clock is coarser than ours.
                if file.endswith(".jsonl") and os.lstat(f"{root}/{file}").st_mtime > since - 2:
                    yield file


@lru_cache(maxsize=4096)
def _opening(transcript: Transcript) -> Opening:
    with suppress(OSError), opened(transcript) as file:
        for opening in map(format_of(transcript).opening, whole_lines(file)):
            if opening and clock.is_stamp(opening.ts):
                return opening
    raise _NotBegun
