"""Types for the parameters and columns of steps: what lint holds their values to."""

from collections.abc import Iterable
from typing import Any, Protocol

from .spelling import nearest


class ParameterType(Protocol):
    """As text, it completes the sentence "the parameter is ..."."""

    def mistake(self, value: Any) -> str | None:
        """What is wrong with the value, if anything."""


class OneOf:
    def __init__(self, words: Iterable[str], *, any_case: bool = False) -> None:
        self.words = tuple(words)
        self._any_case = any_case

    def __str__(self) -> str:
        return f"one of {', '.join(self.words)}"

    def mistake(self, value: str) -> str | None:
        if (value.lower() if self._any_case else value) in self.words:
            return None
        near = nearest(value, self.words)
        return f'"{value}" is not {self}' + (f'; did you mean "{near}"?' if near else "")


class AtLeast:
    def __init__(self, least: int) -> None:
        self._least = least

    def __str__(self) -> str:
        return f"a whole number, {self._least} or more"

    def mistake(self, value: int | str) -> str | None:
        fits = str(value).isdecimal() and int(value) >= self._least
        return None if fits else f"{value} is not {self}"
