"""One finding, and the likeliest thing that its author meant."""

import difflib
import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..vocabulary import Definition, Vocabulary


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


class Problem(NamedTuple):
    path: Path
    line: int
    text: str

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}: {self.text}"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_case = {choice.lower(): choice for choice in choices}
    found = difflib.get_close_matches(word.lower(), by_case, n=1, cutoff=cutoff)
    return by_case[found[0]] if found else None


def _shape(text: str) -> str:
    """The words of a step without its arguments, which say nothing about which step it is."""
    return re.sub(r'"[^"]*"|<\w+>|\d+', "_", text)


def _without_optional_parts(wording: str) -> str:
    shorter = re.sub(r"\[[^][]*]", "", wording)
    return wording if shorter == wording else _without_optional_parts(shorter)


@functools.cache
def _shapes(vocabulary: Vocabulary) -> dict[str, Definition]:
    shapes = {}
    for definition in vocabulary.definitions:
        wording, example = definition.wording, (definition.example or "").partition("\n")[0]
        longest, shortest = re.sub(r"[][]", "", wording), _without_optional_parts(wording)
        shapes.update(dict.fromkeys(map(_shape, (longest, shortest, example)), definition))
    return shapes


def nearest_step(text: str, vocabulary: Vocabulary, cutoff: float) -> Definition | None:
    shapes = _shapes(vocabulary)
    found = nearest(_shape(text), shapes, cutoff)
    return shapes[found] if found else None
