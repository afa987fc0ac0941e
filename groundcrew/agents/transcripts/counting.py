"""Adds up tokens. A process that asks again reads only what has been written since."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from threading import Lock

import msgspec

from groundcrew.agents.transcripts import reading
from groundcrew.agents.transcripts.model import NO_TOKENS, Figures, Tokens, Transcript, Usage

_END_OF_TIME = "9"


class _Statement(msgspec.Struct):
    """A CLI's own total, which covers the replies before `until`."""

    usage: Usage
    until: str = _END_OF_TIME


class _Tally:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript, self._lock = transcript, Lock()
        self._inode = self._offset = 0
        self.replies: dict[str, tuple[str, Tokens]] = {}
        self.statements: list[_Statement] = []

    def catch_up(self) -> None:
        with self._lock, suppress(OSError), reading.opened(self._transcript) as file:
            status = os.fstat(file.fileno())
            if status.st_ino != self._inode or status.st_size < self._offset:
                self._inode, self._offset, self.replies, self.statements = status.st_ino, 0, {}, []
            file.seek(self._offset)
            parse = reading.format_of(self._transcript).figures
            for figures in filter(None, map(parse, reading.whole_lines(file))):
                self._take(figures)
            self._offset = file.tell()

    def _take(self, figures: Figures) -> None:
        is_open = bool(self.statements) and self.statements[-1].until == _END_OF_TIME
        if figures.so_far and is_open:
            self.statements[-1].usage = figures.so_far
        elif figures.so_far:
            self.statements.append(_Statement(figures.so_far))
        elif figures.ts and is_open:
            self.statements[-1].until = figures.ts
        if figures.reply:  # a reply may take several lines, of which the last has its whole count
            self.replies[figures.reply_id] = figures.ts, figures.reply


_tally_of = lru_cache(maxsize=256)(_Tally)


def usage_in(transcripts: Iterable[Transcript]) -> Usage | None:
    """None if they hold no figure, which is not to say that nothing was used."""
    conversations = defaultdict(list)
    for transcript in transcripts:
        (tally := _tally_of(transcript)).catch_up()
        name = transcript.file.partition("/subagents/")[0].removesuffix(".jsonl")
        conversations[transcript.root, name].append(tally)
    counted: set[str] = set()  # a fork begins with a copy of its parent's replies
    parts = []
    for tallies in conversations.values():
        replies = {key: it for tally in tallies for key, it in list(tally.replies.items())}
        own = [reply for key, reply in replies.items() if key not in counted]
        counted.update(replies)
        parts.append(_of_conversation(own, [it for tally in tallies for it in tally.statements]))
    return total(part for part in parts if part.tokens.total)


def total(usages: Iterable[Usage]) -> Usage | None:
    if not (parts := list(usages)):
        return None
    costs = [part.cost_usd for part in parts if part.cost_usd is not None]
    cost = round(sum(costs), 6) if len(costs) == len(parts) else None
    return Usage(sum((part.tokens for part in parts), NO_TOKENS), cost)


def _of_conversation(replies: list[tuple[str, Tokens]], statements: list[_Statement]) -> Usage:
    """A statement lacks the replies of a launch that was killed, and those since it was made."""
    stated, unstated, start = Usage(NO_TOKENS), NO_TOKENS, ""
    for statement in statements:
        seen = _sum([tokens for ts, tokens in replies if start <= ts < statement.until])
        unstated += seen.beyond(statement.usage.tokens.beyond(stated.tokens))
        stated, start = statement.usage, statement.until
    unstated += _sum([tokens for ts, tokens in replies if start <= ts])
    return Usage(stated.tokens + unstated, None if unstated.total else stated.cost_usd)


def _sum(many: list[Tokens]) -> Tokens:
    return Tokens(*map(sum, zip(*map(msgspec.structs.astuple, [NO_TOKENS, *many]), strict=True)))
