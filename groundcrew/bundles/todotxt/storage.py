"""Reading a file that a person also edits, and changing one line of it without losing a byte.

The file is changed in place. A confined source may not write to the folder, so it cannot rename a
new file over the old one; that would also break links and drop a line appended at the same moment.
A journal makes up for the atomicity: it holds both versions until the change is on disk.
"""

from __future__ import annotations

import fcntl
import os
import time

from ..kit.protocol import SourceError, set_aside, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Change = tuple[int, bytes, bytes]  # at this offset, these bytes become those

MAXIMUM_MEGABYTES = 32
_ATTEMPTS = 10
_JOURNAL_VERSION = b"1"
_FILLER = b"\n"  # room reserved at the end reads as blank lines, should anyone look


def read(path: str) -> bytes:
    """The whole file; one that does not exist yet is empty."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except FileNotFoundError:
        return b""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        return _content(descriptor, path)
    finally:
        os.close(descriptor)


class TodoFile:
    def __init__(self, path: str, journal: str) -> None:
        self.path, self._journal = path, journal

    def read(self) -> bytes:
        if os.path.exists(self._journal) and os.path.exists(self.path):
            self.edit(lambda _: None)  # waits for the writer, or repairs what it left
        return read(self.path)

    def edit(self, plan: Callable[[bytes], Change | None]) -> None:
        """Make the change that `plan` asks for, planning afresh if the file moves under us."""
        for attempt in range(_ATTEMPTS):
            time.sleep(attempt * 0.01)
            descriptor = os.open(self.path, os.O_RDWR)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                self._recover(descriptor)
                if self._try_edit(descriptor, plan) and self._is_current(descriptor):
                    return
            finally:
                os.close(descriptor)
        raise SourceError(f"{self.path} was being saved by another program; try again")

    def _try_edit(self, descriptor: int, plan: Callable[[bytes], Change | None]) -> bool:
        before = _content(descriptor, self.path)
        change = plan(before)
        if change is None or change[1] == change[2]:
            return True
        offset, old, new = change
        self._write_journal(before, before[:offset] + new + before[offset + len(old) :])
        undisturbed = os.pread(descriptor, len(before), 0) == before
        if undisturbed:
            _splice(descriptor, offset, old, new)
            os.fsync(descriptor)
        os.unlink(self._journal)
        return undisturbed

    def _is_current(self, descriptor: int) -> bool:
        """False once an editor has saved by renaming a new file over the one that we hold."""
        held = os.fstat(descriptor)
        return held.st_nlink > 0 and os.path.samestat(held, os.stat(self.path))

    def _write_journal(self, before: bytes, after: bytes) -> None:
        draft = self._journal + ".new"
        if os.path.lexists(draft) and not os.path.isfile(draft):
            set_aside(draft)
        with open(draft, "wb", opener=_private) as journal:
            journal.write(b"%s %d %d\n" % (_JOURNAL_VERSION, len(before), len(after)))
            journal.write(before + after)
            journal.flush()
            os.fsync(journal.fileno())
        os.replace(draft, self._journal)

    def _recover(self, descriptor: int) -> None:
        try:
            with open(self._journal, "rb") as journal:
                before, after = _both_versions(journal.readline(), journal.read())
        except FileNotFoundError:
            return
        except ValueError:  # replaying half a journal would cut the file short
            set_aside(self._journal)
            return
        found = _content(descriptor, self.path)
        size = max(len(before), len(after))
        if _is_mixture(found, before.ljust(size, _FILLER), after.ljust(size, _FILLER)):
            _overwrite(descriptor, 0, after, size)
            os.fsync(descriptor)
        elif not found.startswith((before, after)):
            backup = f"{self._journal}.{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.txt"
            with open(backup, "wb", opener=_private) as copy:
                copy.write(before)
            warn(f"{self.path} was edited after an interrupted write; its old text is in {backup}")
        os.unlink(self._journal)


def _both_versions(heading: bytes, rest: bytes) -> tuple[bytes, bytes]:
    """The first release noted only the first length."""
    _version, first, *second = map(int, heading.split())
    before, after = rest[:first], rest[first:]
    if not after or second not in ([], [len(after)]):
        raise ValueError("the journal is torn")
    return before, after


def _content(descriptor: int, path: str) -> bytes:
    limit = MAXIMUM_MEGABYTES << 20
    if os.path.isdir(path):
        raise SourceError(f"{path} is a folder; name the file in it")
    size = os.fstat(descriptor).st_size
    if size > limit:
        raise SourceError(f"{path} is over {MAXIMUM_MEGABYTES} MB; move its old lines elsewhere")
    content = os.pread(descriptor, size, 0)
    if b"\0" in content[:1024]:
        raise SourceError(f"{path} is not UTF-8 text (is it UTF-16?); save it as UTF-8")
    return content


def _splice(descriptor: int, offset: int, old: bytes, new: bytes) -> None:
    growth = max(0, len(new) - len(old))
    end = _reserve(descriptor, growth) if growth else os.fstat(descriptor).st_size
    rest_offset = offset + len(old)
    rest = os.pread(descriptor, max(0, end - growth - rest_offset), rest_offset)
    _overwrite(descriptor, offset, new + rest, end)


def _reserve(descriptor: int, size: int) -> int:
    """Append `size` bytes of room and return where they end.

    A full disk then fails before anything is overwritten, and a line that someone appends from
    now on lands beyond the bytes that we move.
    """
    flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, flags | os.O_APPEND)
    written = os.write(descriptor, _FILLER * size)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, flags)
    end = os.lseek(descriptor, 0, os.SEEK_CUR)
    if written < size:
        os.ftruncate(descriptor, end - written)
        raise SourceError("there is no room on the disk to tag the line")
    return end


def _overwrite(descriptor: int, offset: int, data: bytes, end: int) -> None:
    """Put `data` in place of the bytes from `offset` to `end`, which are at least as many."""
    with open(descriptor, "r+b", closefd=False) as file:
        file.seek(offset)
        file.write(data.ljust(end - offset, _FILLER))
    if offset + len(data) < end == os.fstat(descriptor).st_size:
        os.ftruncate(descriptor, offset + len(data))


def _is_mixture(found: bytes, before: bytes, after: bytes) -> bool:
    """Whether `found` starts like a write of `after` over `before` that was cut short."""
    return len(found) >= len(after) and all(
        byte in (old, new) for byte, old, new in zip(found, before, after, strict=False)
    )


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
