"""One finding, and the likeliest thing that its author meant."""

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

from ..spelling import nearest
from ..vocabulary import Definition, Vocabulary


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


class Advice(str):
    """The text of a problem that is only a warning: the scenario still runs."""


LineProblem = tuple[int, str]


class Problem(NamedTuple):
    path: Path
    line: int
    text: str

    @property
    def is_warning(self) -> bool:
        return isinstance(self.text, Advice)

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}: {'warning: ' * self.is_warning}{self.text}"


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
