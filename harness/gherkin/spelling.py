"""Telling what an author meant from what they typed."""

import difflib
import re
from collections.abc import Iterable

# Below this many letters, one letter more or another letter mostly makes a different word.
LONG_WORD = 6
SHORTEST_WORD = 4
# In these scripts a word may begin or end at any letter: Thai and Lao, Burmese, Khmer, Japanese
# and Chinese, and Korean, which joins its particles to the word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
    "\u3005\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff\uac00-\ud7af"
)
_LETTER = rf"[^\W_{_UNSPACED}]"


def word_edges(phrase: str) -> tuple[str, str]:
    """The patterns to put before and after a phrase, so that it is no part of a longer word."""
    before = f"(?<!{_LETTER})" if re.match(_LETTER, phrase[:1]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, phrase[-1:]) else ""
    return before, after


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The best guess, for a word that is known to be wrong."""
    by_case = {choice.lower(): choice for choice in choices}
    found = difflib.get_close_matches(word.lower(), by_case, n=1, cutoff=cutoff)
    return by_case[found[0]] if found else None


def slip_for(word: str, known: Iterable[str], *, among_alike: bool = False) -> str | None:
    """The known word of which this is all but surely a misspelling, where other words are free.

    `among_alike` is for names that come in families, such as get_user, set_user and get_users.
    """
    known = list(known)
    if word in known:
        return None
    typed = _bare(word)
    for meant in known:
        if _is_slip(typed, _bare(meant)) and not (among_alike and _are_kin(typed, _bare(meant))):
            return meant
    return None


def _are_kin(one: str, other: str) -> bool:
    """They differ at an end, or by one letter in place of another."""
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < len(longer):
        return shorter in longer
    return sorted(one) != sorted(other)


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
