"""Telling what an author meant from what they typed."""

import difflib
import re
from collections.abc import Iterable

# Below this many letters, one letter more or another letter mostly makes a different word.
LONG_WORD = 6
SHORTEST_WORD = 4


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The best guess, for a word that is known to be wrong."""
    by_case = {choice.lower(): choice for choice in choices}
    found = difflib.get_close_matches(word.lower(), by_case, n=1, cutoff=cutoff)
    return by_case[found[0]] if found else None


def slip_for(word: str, known: Iterable[str]) -> str | None:
    """The known word of which this is all but surely a misspelling, where other words are free."""
    known = list(known)
    if word in known:
        return None
    return next((meant for meant in known if _is_slip(_bare(word), _bare(meant))), None)


def _bare(word: str) -> str:
    return re.sub(r"[\W_]", "", word).casefold()


def _is_slip(typed: str, meant: str) -> bool:
    if typed == meant:
        return bool(typed)
    if len(meant) < SHORTEST_WORD or re.sub(r"\D", "", typed) != re.sub(r"\D", "", meant):
        return False
    for at in range(len(meant) + 1):
        before, letter, after = meant[:at], meant[at : at + 1], meant[at + 1 :]
        dropped, doubled = before + after, before + letter * 2 + after
        swapped = before + after[:1] + letter + after[1:]
        if typed in (dropped, doubled, swapped):
            return True
        added_or_replaced = typed.startswith(before) and typed[at + 1 :] in (letter + after, after)
        if added_or_replaced and len(meant) >= LONG_WORD:
            return True
    return False
