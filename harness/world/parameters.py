"""The types of the general steps' parameters, by name."""

import re

from ..gherkin.calls import NAME
from ..gherkin.parameters import AtLeast, OneOf, ParameterType
from .terminal import SHELLS


class Key:
    """tmux types any other name letter by letter."""

    NAME = re.compile(
        r"([CMS]-|\^)*(.|F\d\d?|Up|Down|Left|Right|Home|End|Enter|Escape|Space|B?Tab|BSpace"
        r"|IC|Insert|DC|Delete|[NP]Page|Page(Up|Down)|Pg(Up|Dn)|KP(.|Enter))",
        re.IGNORECASE,
    )

    def __str__(self) -> str:
        return "a key as tmux names it, such as a, Down, Enter, Escape or C-c"

    def mistake(self, value: str) -> str | None:
        return None if self.NAME.fullmatch(value) else f'"{value}" is not {self}'


class Regex:
    def __str__(self) -> str:
        return "a regular expression"

    def mistake(self, value: str) -> str | None:
        try:
            re.compile(NAME.sub("name", value))
        except re.error as error:
            return f'"{value}" is not {self}: {error}'
        return None


TYPES: dict[str, ParameterType] = {
    "shell": OneOf(SHELLS),
    "regex": Regex(),
    "keys": Key(),
    **dict.fromkeys(("count", "size"), AtLeast(0)),
    **dict.fromkeys(("total", "columns", "lines"), AtLeast(1)),
}
