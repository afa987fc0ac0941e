"""The expected text that a wrong one should have been: as much of it as still holds, and what was
seen in place of the rest. `--update` writes it, and a failure shows how the two differ."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence

from .wildcards import ANY_LINES, ANY_TEXT, SPECIAL, Line

# Comparing every old line with every new one takes about half a second for this many pairs.
MOST_PAIRS = 500_000
# Telling how alike two lines are takes far longer.
MOST_LIKENED, LONGEST_LIKENED = 2_000, 1_000
_TOKEN = re.compile(rf"{SPECIAL.pattern}|\w+|.")

#: Gives a line that was seen as it is to be written.
Write = Callable[[str], str]


def revised(old: Sequence[Line], seen: Sequence[str], write: Write) -> list[str]:
    lines: list[str] = []
    old_from = seen_from = 0
    for old_at, seen_at in _kept(old, seen):
        lines += _replaced(old[old_from:old_at], seen[seen_from:seen_at], write)
        lines.append(old[old_at].written)
        old_from, seen_from = old_at + 1, seen_at + 1
    return lines + _replaced(old[old_from:], seen[seen_from:], write)


def _kept(old: Sequence[Line], seen: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of the old lines that still fit, each with that of its line."""
    shorter = min(len(old), len(seen))
    head = next((n for n in range(shorter) if not old[n].fits(seen[n])), shorter)
    rest = shorter - head
    tail = next((n for n in range(rest) if not old[-n - 1].fits(seen[-n - 1])), rest)
    yield from ((n, n) for n in range(head))
    middle = old[head : len(old) - tail], seen[head : len(seen) - tail]
    pairs = _most_pairs if len(middle[0]) * len(middle[1]) <= MOST_PAIRS else _nearby_pairs
    yield from ((head + old_at, head + seen_at) for old_at, seen_at in pairs(*middle))
    yield from ((len(old) - n, len(seen) - n) for n in range(tail, 0, -1))


def _most_pairs(old: Sequence[Line], seen: Sequence[str]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence. difflib cannot find it, since to fit is not to be equal."""
    most = [[0] * (len(seen) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        row, below, fits = most[i], most[i + 1], old[i].fits
        for j in reversed(range(len(seen))):
            row[j] = below[j + 1] + 1 if fits(seen[j]) else max(below[j], row[j + 1])
    i = j = 0
    while i < len(old) and j < len(seen):
        if old[i].fits(seen[j]):
            yield i, j
            i, j = i + 1, j + 1
        elif most[i + 1][j] >= most[i][j + 1]:
            i += 1
        else:
            j += 1


def _nearby_pairs(old: Sequence[Line], seen: Sequence[str]) -> Iterator[tuple[int, int]]:
    """For long texts: after each difference, the nearest place where the two agree again."""
    i = j = 0
    reach = 100
    while i < len(old) and j < len(seen):
        if not old[i].pieces:
            i += 1
            after = range(j, len(seen)) if i < len(old) else ()
            j = next((at for at in after if old[i].fits(seen[at])), j)
        elif old[i].fits(seen[j]):
            yield i, j
            i, j, reach = i + 1, j + 1, 100
        else:
            skips = (
                (i + gone, j + apart - gone)
                for apart in range(1, reach)
                for gone in range(apart + 1)
                if i + gone < len(old) and j + apart - gone < len(seen)
            )
            i, j = next(((a, b) for a, b in skips if old[a].fits(seen[b])), (i + 1, j + 1))
            reach = 3  # where all has changed, looking far each time would take too long


def _replaced(old: Sequence[Line], seen: Sequence[str], write: Write) -> list[str]:
    """A changed line beside a `...` is replaced, so that the `...` does not come to hide it."""
    dots = [at for at, line in enumerate(old) if not line.pieces]
    if not dots:
        return _rewritten(old, seen, write)
    before, after = old[: dots[0]], old[dots[-1] + 1 :]
    start = min(len(before), len(seen))
    end = max(start, len(seen) - len(after))
    lines = [*_rewritten(before, seen[:start], write), ANY_LINES]
    for line in old[dots[0] + 1 : dots[-1] + 1]:
        if not line.pieces:
            lines += [] if lines[-1] == ANY_LINES else [ANY_LINES]
        elif (at := _likest(line, seen[start:end])) is None:
            return _rewritten(old, seen, write)
        else:
            lines += [] if lines[-1] == ANY_LINES or at == 0 else [ANY_LINES]
            lines.append(_with_wildcards(line, write(seen[start + at])))
            start += at + 1
    return lines + _rewritten(after, seen[end:], write)


def _rewritten(old: Sequence[Line], seen: Sequence[str], write: Write) -> list[str]:
    lines = list(map(write, seen))
    if len(old) == len(seen):
        return list(map(_with_wildcards, old, lines))
    start = 0
    for line in old if len(old) * len(seen) <= MOST_LIKENED else ():
        if len(line.pieces) > 1 and (at := _likest(line, seen[start:])) is not None:
            lines[start + at] = _with_wildcards(line, lines[start + at])
            start += at + 1
    return lines


def _likest(line: Line, seen: Sequence[str]) -> int | None:
    starts = [each[:LONGEST_LIKENED] for each in seen[:MOST_LIKENED]]
    found = difflib.get_close_matches("".join(line.pieces)[:LONGEST_LIKENED], starts, 1, 0.5)
    return starts.index(found[0]) if found else None


def _with_wildcards(old: Line, new: str) -> str:
    """The new line, with each wildcard of the old one whose neighbours are still there."""
    if len(old.pieces) < 2 or max(len(old.written), len(new)) > LONGEST_LIKENED:
        return new
    before, after = ([token[0] for token in _TOKEN.finditer(each)] for each in (old.written, new))
    changes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    same = "".join("".join(before[i:j]) for kind, i, j, _, _ in changes if kind == "equal")
    if not any(map(str.isalnum, same)):  # it is another line altogether
        return new
    return "".join(
        ANY_TEXT if before[i:j] == [ANY_TEXT] else "".join(after[k:m]) for _, i, j, k, m in changes
    )
