"""The types of the parameters of the `http` pack's steps, by name."""

import re
from http import HTTPMethod

from ...gherkin.parameters import AtLeast, ParameterType
from ...gherkin.spelling import slip_for
from .messages import HEADER, REQUEST


class Like:
    def __init__(self, pattern: str, description: str) -> None:
        self._pattern, self._description = pattern, description

    def __str__(self) -> str:
        return self._description

    def mistake(self, value: object) -> str | None:
        return None if re.fullmatch(self._pattern, str(value)) else f'"{value}" is not {self}'


class Request(Like):
    """A misspelt method is never received."""

    def __init__(self, pattern: str) -> None:
        super().__init__(pattern, 'a method in capitals and a path, such as "GET /users"')

    def mistake(self, value: object) -> str | None:
        method = str(value).partition(" ")[0]
        if meant := slip_for(method, HTTPMethod.__members__):
            return f'"{method}" is not a method; did you mean "{meant}"?'
        return super().mistake(value)


TYPES: dict[str, ParameterType] = {
    "count": AtLeast(0),
    "status": Like(r"[2-5]\d\d", "a status from 200 to 599"),
    "line": Request(REQUEST.pattern),
    "asked": Request(r"([A-Z]+|\[\.\.\]) (/|\[\.\.\]|\$\{).*"),
    "headers": Like(HEADER.pattern, 'a header such as "Accept: text/plain"'),
    "header": Like(r"[^\s:]+", 'the name of a header, such as "Accept"'),
}
