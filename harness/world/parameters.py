"""The types of the general steps' parameters, by name."""

import re

from ..gherkin.calls import NAME
from ..gherkin.parameters import AtLeast, OneOf, ParameterType
from .keys import sent_by
from .terminal import SHELLS


class Key:
    def __str__(self) -> str:
        return "a key as tmux names it, such as a, Down, Enter, Escape or C-c"

    def mistake(self, value: str) -> str | None:
        return None if sent_by(value) else f'"{value}" is not {self}'


class Regex:
    def __str__(self) -> str:
        return "a regular expression"

    def mistake(self, value: str) -> str | None:
        try:
            re.compile(NAME.sub("name", value))
        except re.error as error:
            return f'"{value}" is not {self}: {error}'
        return None


class Mode:
    def __str__(self) -> str:
        return "a mode in octal, such as 644 or 755"

    def mistake(self, value: int) -> str | None:
        return None if re.fullmatch("[0-7]{1,4}", str(value)) else f"{value} is not {self}"


TYPES: dict[str, ParameterType] = {
    "shell": OneOf(SHELLS),
    "regex": Regex(),
    "octal": Mode(),
    "keys": Key(),
    **dict.fromkeys(("count", "size"), AtLeast(0)),
    **dict.fromkeys(("total", "columns", "lines"), AtLeast(1)),
}
