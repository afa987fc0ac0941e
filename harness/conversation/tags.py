"""`@repeat:N`, `@min-passes:N` or `:N%`, and `@needs:THING`."""

import difflib
import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from .errors import Mistake

REPEAT, MIN_PASSES, NEEDS = "repeat", "min-passes", "needs"
NAMES = (REPEAT, MIN_PASSES, NEEDS)
MOST_REPEATS = 1000


class Demands(NamedTuple):
    repeat: int
    min_passes: int
    needs: frozenset[str]


def read_tags(levels: Sequence[Iterable[str]], repeat_option: int | None = None) -> Demands:
    """`levels` holds the tags of the feature, the rule, the scenario, and so on inwards."""
    numbers: dict[str, int | Fraction] = {}
    needs: set[str] = set()
    for tags in levels:
        here: dict[str, int | Fraction] = {}
        for tag in sorted(tags):
            name, _, value = tag.lower().partition(":")
            if name == NEEDS:
                if not all(value.split(",")):
                    raise Mistake(f"@{tag} must name what is needed, as in @needs:jira")
                needs.update(value.split(","))
            elif name in NAMES:
                is_share = name == MIN_PASSES and value.endswith("%")
                number = (_parse_share if is_share else parse_count)(value, f"@{tag}")
                if repr(here.setdefault(name, number)) != repr(number):  # 100% is not 1
                    raise Mistake(f"@{name} is given twice; keep one")
            else:
                _refuse_near_miss(tag)
        numbers |= here
    repeat = int(numbers.get(REPEAT, 1))
    least = numbers.get(MIN_PASSES, repeat)
    share = least if isinstance(least, Fraction) else Fraction(least, repeat)
    if share > 1:
        raise Mistake(
            f"@min-passes:{least} is more than the {repeat} of @repeat, "
            "so the scenario could never pass"
        )
    repeat = repeat_option or repeat
    return Demands(repeat, math.ceil(share * repeat), frozenset(needs))


def _parse_share(text: str, place: str) -> Fraction:
    if not (re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,6})?%", text) and 0 < float(text[:-1]) <= 100):
        raise Mistake(f"{place} needs a percentage above 0 and at most 100, such as 80%")
    return Fraction(text[:-1]) / 100


def parse_count(text: str, place: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_REPEATS):
        raise Mistake(f"{place} needs a whole number from 1 to {MOST_REPEATS}")
    return int(text)


def _refuse_near_miss(tag: str) -> None:
    """`@repeats:5` would otherwise run once, and pass for steady."""
    name, *value = re.split("[:=(]", tag.lower(), maxsplit=1)
    if value and (nearest := difflib.get_close_matches(name, NAMES, n=1, cutoff=0.8)):
        raise Mistake(f"unknown tag @{tag}; did you mean @{nearest[0]}:{value[0].rstrip(')')}?")
