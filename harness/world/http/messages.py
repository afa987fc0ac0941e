"""Requests and responses, and how a scenario writes them."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ...gherkin.spelling import slip_for
from ..polling import Mismatch
from ..showing import excerpt

#: "GET /users", or with a whole address, a name or wildcards in it.
REQUEST = re.compile(r"([A-Z]+|\[\.\.\]) ((?:/|https?://|\$\{|\[\.\.\]).*)")
HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([^\r\n\0]*)", re.ASCII)
Headers = list[tuple[str, str]]


def header_of(line: str) -> tuple[str, str]:
    if not (found := HEADER.fullmatch(line)):
        raise Mismatch('a header on one line, such as "Accept: text/plain"', line)
    return found[1], found[2]


def as_text(sent: bytes | bytearray) -> str:
    """Bytes that are not UTF-8 stay apart from each other."""
    return sent.decode(errors="surrogateescape")


def headers_in(message: Any) -> Headers:
    """Those that `http.client` has parsed, which it reads as Latin-1."""
    return [(name, as_text(value.encode("latin-1"))) for name, value in message.raw_items()]


@dataclass
class Message:
    #: Such as "GET /users" or "200 OK".
    title: str
    headers: Headers = field(default_factory=list)
    body: str = ""

    def header(self, name: str) -> str | None:
        values = [value for each, value in self.headers if each.lower() == name.lower()]
        return ", ".join(values) if values else None

    def require_no_header(self, name: str) -> None:
        if self.header(name) is not None:
            raise Mismatch(f'no header "{name}"', str(self))
        # A misspelt header is always absent.
        if meant := slip_for(name, [each for each, _ in self.headers]):
            raise Mismatch(
                f'no header "{name}", which looks like a misspelling', f'it has "{meant}"'
            )

    def with_a_type(self) -> Headers:
        """Its headers, with one that says what the body is unless the scenario has said so."""
        if not self.body or self.header("Content-Type") is not None:
            return self.headers
        kind = "application/json" if _is_json(self.body) else "text/plain; charset=utf-8"
        return [*self.headers, ("Content-Type", kind)]

    def __str__(self) -> str:
        headers = [f"{name}: {value}" for name, value in self.headers]
        return excerpt("\n".join([self.title, *headers, "", self.body]))


def _is_json(body: str) -> bool:
    try:
        return isinstance(json.loads(body), dict | list)
    except ValueError:
        return False
