"""Which values are secret, and hiding them in whatever form a text has them."""

import base64
import json
import os
import re
import string
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from html.entities import codepoint2name
from pathlib import Path
from typing import Any

import pytest

from . import settings

MASK = "***"
ENDINGS = ("KEY", "TOKEN", "SECRET", "PASSWORD")
# By its ending alone, `USE_TOKEN=1` would hide every 1 in the report.
SHORTEST = 4
SWITCHES = ("true", "false", "null", "none")
#: Of a part of a secret: one of its lines, what a cut left of it, or its base64.
SHORTEST_PART = 6

#: What stands where a long text was cut, by this toolkit or by pytest.
CUT = re.compile(r" ?(?:\[… [\d,]+ more …\]|…|\.\.\.) ?")
ASSIGNMENT = re.compile(
    r"""(?: (?:(?<=\\n)|(?<![\w\\])) (?P<shell>\w+)[ ]?=[ ]?  # NAME=value
          | (?<!\w) (?P<step>\w+)"[ ]is[ ](?=")               # "NAME" is "value"
          | (?:^|[{,])[ \t]* "?(?P<yaml>\w+)"?:[ ]+ )         # NAME: value
        (?= "(?P<quoted>(?:[^"\\\n]|\\.)*)"
          | \\"(?P<inner>[^"\n]*)\\"
          | '(?P<literal>[^'\n]*)'
          | (?P<bare>(?(yaml)[^\n,}]{1,4096}|[^\s"'\\]{1,4096})) )""",
    re.VERBOSE | re.MULTILINE,
)
#: In the name of a header, or of a field in a URL's query.
CREDENTIAL = re.compile("|".join([*ENDINGS, "AUTH", "COOKIE"]), re.IGNORECASE)
SCHEME = re.compile(r"^(?:Bearer|Basic|Token) +", re.IGNORECASE)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

#: Keys whose values are the reports' own words, or the names of feature files.
OWN_WORDS = ("format", "status", "path", "channel", "kind", "verdict", "type", "outcome", "source")
#: Keys under which all is a tool's or an author's own data, its keys and numbers too.
FOREIGN_DATA = ("input", "output", "values")


@cache
def _ends_like_a_secret(name: str) -> bool:
    return name.upper().endswith(ENDINGS)


class Secrets:
    """All that have been met in a run. One that is met anywhere is masked everywhere."""

    def __init__(self, names: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        #: From `secrets:` in crewspec.yaml.
        self.names = set(names)
        self.values = set(values)

    def note(self, variables: Mapping[str, object]) -> None:
        for name in variables:
            if name in self.names or _ends_like_a_secret(name):
                value = str(variables[name]).strip()
                trivial = len(value) < SHORTEST or value.lower() in SWITCHES
                if value and (name in self.names or not trivial):
                    self.values.add(value)

    def is_named_in(self, text: str) -> bool:
        return any(name in text for name in (*ENDINGS, *self.names))

    def note_written(self, text: str) -> None:
        """The variables that a feature, a config or a command line sets, whether or not it runs."""
        if not self.is_named_in(text):
            return
        for match in ASSIGNMENT.finditer(text):
            name = match["shell"] or match["step"] or match["yaml"]
            quoted = re.sub(r"\\(.)", lambda e: ESCAPES.get(e[1], e[1]), match["quoted"] or "")
            bare = (match["bare"] or "").partition(" #")[0].rstrip(";")
            value = quoted or match["inner"] or match["literal"] or bare
            stands_for_another = re.fullmatch(r"\$\w+|\$[{(].*|<[^<>]+>", value)
            # In small letters, `key: name` is far likelier to be data than a variable.
            if (name.isupper() or name in self.names) and not stands_for_another:
                self.note({name: value})

    def note_config(self, data: object) -> None:
        """Each `environment` in it, and what its commands set."""
        if isinstance(data, str):
            self.note_written(data)
        elif isinstance(data, list):
            for item in data:
                self.note_config(item)
        elif isinstance(data, dict):
            if isinstance(variables := data.get("environment"), dict):
                self.note({str(name): value for name, value in variables.items()})
            self.note_config(list(data.values()))

    def note_endpoint(self, agent: object) -> None:
        """What an agent's settings send as a credential, whatever its variable is called."""
        for text in _credentials_in(agent) if isinstance(agent, dict) else []:
            if variables := string.Template(text).get_identifiers():
                self.names.update(variables)
            else:
                self.note({"KEY": SCHEME.sub("", text).replace("$$", "$")})

    def note_settings(self, folders: Iterable[Path]) -> None:
        """Those of the crewspec.yaml of each folder, and of the environment."""
        paths = {settings.find(Path(os.path.abspath(folder))) for folder in folders}
        found = [settings.read(path) for path in paths if path]
        self.names.update(name for each in found for name in each.secrets)
        for each in found:
            for agent in each.agents.values():
                self.note_endpoint(agent)
        self.note_config([each.agents for each in found])
        self.note(os.environ)

    def masked(self, data: Any) -> Any:
        """A text, or JSON's kind of data, with no secret left in it."""
        if not self.values:
            return data
        # Most secrets of an environment appear nowhere, and one quick look rules those out.
        everything = json.dumps(data)
        values = self.values.copy()  # a conversation's runs add to them from their threads
        forms = [_Form(text) for value in values for text in _forms_of(value)]
        present = [form for form in forms if any(clue in everything for clue in form.clues)]
        return _masked_data(data, present, foreign=False) if present else data


#: The run's, in each of its processes.
SECRETS = pytest.StashKey[Secrets]()


def _credentials_in(agent: dict[str, Any]) -> list[str]:
    headers = agent.get("headers")
    sent = [
        ("api-key", agent.get("api-key", "")),
        *(headers.items() if isinstance(headers, dict) else []),
        *re.findall(r"[?&]([^=&]+)=([^&]+)", str(agent.get("url"))),
    ]
    return [str(value) for name, value in sent if CREDENTIAL.search(str(name))]


def _forms_of(value: str) -> set[str]:
    parts = [line.strip() for line in value.splitlines()]
    raw = value.encode(errors="replace")
    # A message may have quoted it before cutting it.
    parts += [json.dumps(value, ensure_ascii=False)[1:-1], base64.b64encode(raw).decode()]
    # Inside a longer text, as in a Basic header, its base64 depends on where it starts.
    for start in range(3):
        groups = raw[start : start + (len(raw) - start) // 3 * 3]
        parts += [base64.b64encode(groups).decode(), base64.urlsafe_b64encode(groups).decode()]
    return {value, *(part for part in parts if len(part) >= SHORTEST_PART)}


class _Form:
    """One text to hide."""

    def __init__(self, text: str) -> None:
        self._text = text
        #: No escaping changes it.
        self._core: str = max(re.findall(r"[A-Za-z0-9]+", text), key=len, default="")
        self._ends = (text[:SHORTEST_PART], text[-SHORTEST_PART:])
        #: JSON that holds the text, or an end of it, holds one of these.
        self.clues = (self._core, *(json.dumps(end)[1:-1] for end in self._ends))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("".join(map(_spellings, re.findall(r"\s+|\\+|.", self._text))))

    def spans(self, text: str, cuts: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        if self._core in text:
            yield from (match.span() for match in self._pattern.finditer(text))
        if not (cuts and any(end in text for end in self._ends)):
            return
        for before, after in cuts:
            for length in range(SHORTEST_PART, len(self._text)):
                if text.endswith(self._text[:length], 0, before):
                    yield before - length, before
                if text.startswith(self._text[-length:], after):
                    yield after, after + length


def _spellings(piece: str) -> str:
    """A pattern for a character as JSON, Python, HTML, a URL or a shell may have escaped it."""
    if piece.isascii() and piece.isalnum():
        return piece
    if piece.isspace():  # Python also breaks a long string there, into quoted lines
        return r"""(?:[\s+'"]|\\{1,8}[nrt]|%(?i:20|0[9ad]))+"""
    if piece.startswith("\\"):
        return r"(?:\\|%5[Cc]){1,64}"
    code, utf8 = ord(piece), piece.encode(errors="replace")
    utf16 = piece.encode("utf-16-be", "replace").hex(" ", 2).split()
    entity = "apos" if piece == "'" else codepoint2name.get(code, f"#{code}")
    escaped = [
        "".join(rf"\\{{1,8}}u{unit}" for unit in utf16),
        "".join(rf"(?:%(?:25)?|\\{{1,8}}x){byte:02x}" for byte in utf8),
        rf"&(?:amp;)?(?:{entity}|#0*{code}|#x0*{code:x});",
        *([r"""'\\*"'\\*"'|'\\+''"""] if piece == "'" else []),
    ]
    return rf"\\{{0,8}}(?:(?i:{'|'.join(escaped)})|{re.escape(piece)})"


def _masked_data(data: Any, forms: list[_Form], *, foreign: bool) -> Any:
    if isinstance(data, str):
        return _masked_text(data, forms)
    if isinstance(data, list | tuple):
        return [_masked_data(item, forms, foreign=foreign) for item in data]
    if isinstance(data, dict):
        masked = {}
        for key, value in data.items():
            if foreign or key not in OWN_WORDS:
                value = _masked_data(value, forms, foreign=foreign or key in FOREIGN_DATA)
            masked[_masked_text(key, forms) if foreign else key] = value
        return masked
    if foreign and (text := _masked_text(str(data), forms)) != str(data):
        return text
    return data


def _masked_text(text: str, forms: list[_Form]) -> str:
    """Line breaks are kept, so that the lines of a feature file keep their numbers."""
    cuts = [cut.span() for cut in CUT.finditer(text)] if "…" in text or "..." in text else []
    pieces, done = [], 0
    for start, end in sorted(span for form in forms for span in form.spans(text, cuts)):
        if start >= done:
            pieces += [text[done:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join([*pieces, text[done:]])
