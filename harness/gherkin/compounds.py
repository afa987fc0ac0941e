"""Steps made of steps: in a steps/ folder, each scenario of a `@steps` feature is a sentence."""

import functools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pytest_bdd.parser import ScenarioTemplate, Step
from pytest_bdd.parsers import StepParser

from ..quoting import QUOTED, escape, unquote
from .features import FeatureSource

TAG = "steps"
PLACEHOLDER = re.compile(r"<([^\W\d][\w -]*)>")
#: In the steps of a sentence that ends in a colon: the doc string that it was given.
DOC_STRING = "docstring"
_PARAMETER = re.compile(rf'"{PLACEHOLDER.pattern}"|{PLACEHOLDER.pattern}')
_BARE = rf'{QUOTED}(?:(?:, |,? and |,? or ){QUOTED})*|[^\s"]+'
_QUOTED_OR_PLACEHOLDER = re.compile(rf"{QUOTED}|{PLACEHOLDER.pattern}")


class Value(NamedTuple):
    """What a placeholder stands for, in each place where it can be."""

    in_quotes: str
    bare: str
    #: In a doc string or a table, where nothing is escaped.
    plain: str

    @classmethod
    def of(cls, text: str) -> "Value":
        return cls(escape(text), text, text)


def fill_line(line: str, values: Mapping[str, Value]) -> str:
    """In one pass, so that a value is never taken for a placeholder, nor ends its quotes."""

    def quoted(match: re.Match[str]) -> str:
        return values[match[1]].in_quotes if match[1] in values else match[0]

    def part(match: re.Match[str]) -> str:
        if not match[1]:
            return PLACEHOLDER.sub(quoted, match[0])
        return values[match[1]].bare if match[1] in values else match[0]

    return _QUOTED_OR_PLACEHOLDER.sub(part, line)


def fill_text(text: str, values: Mapping[str, Value]) -> str:
    """A value that starts a line is indented as a whole, as YAML needs it."""

    def part(match: re.Match[str]) -> str:
        if match[1] not in values:
            return match[0]
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        return values[match[1]].plain.replace("\n", "\n" + (before if before.isspace() else ""))

    return PLACEHOLDER.sub(part, text)


def is_open(step: Step) -> bool:
    """It lacks what its colon calls for, and so is handed what is below the sentence."""
    return step.name.endswith(":") and step.docstring is None and step.datatable is None


def text_of(step: Step) -> str:
    """All that the author wrote in a step: its line, its doc string and its table."""
    cells = [str(cell) for row in step.datatable.raw() for cell in row] if step.datatable else []
    return "\n".join([step.name, step.docstring or "", *cells])


class Compound(StepParser):
    """One such sentence. Its attributes are those of a sentence that is defined in Python."""

    #: Its steps know how they want a doc string, so it takes one as it is written.
    doc: str | None

    def __init__(self, source: FeatureSource, scenario: ScenarioTemplate, pack: str | None) -> None:
        super().__init__(scenario.name)
        self.source, self.scenario, self.pack = source, scenario, pack
        self.steps = scenario.steps
        self.parameters = PLACEHOLDER.findall(self.name)
        self.used = {name for step in self.steps for name in PLACEHOLDER.findall(text_of(step))}
        types = [step.type for step in self.steps]
        self.kind = ("then" if "then" in types else next(iter(types), "given")).title()

        headers = [name for table in scenario.examples for name in table.example_params]
        #: With any, it takes a table, and its steps run once for each row.
        self.columns = [name for name in headers if name not in self.parameters] or None
        self.hands_on = self.name.endswith(":") and any(map(is_open, self.steps))
        takes_text = DOC_STRING in self.used or self.hands_on
        self.doc = "exact" if takes_text and not self.columns else None
        self.samples = [row for table in scenario.examples for row in table.as_contexts()]

    @property
    def example(self) -> str:
        """From the rows of its `Examples:`."""
        first = self.samples[0] if self.samples else {}
        lines = [fill_line(self.name, {name: Value.of(cell) for name, cell in first.items()})]
        if columns := self.columns:
            rows = [columns, *([row.get(name, "") for name in columns] for row in self.samples)]
            lines += [f"| {' | '.join(row)} |" for row in rows]
        return "\n".join(lines)

    @functools.cached_property
    def _regex(self) -> re.Pattern[str]:
        pieces = _PARAMETER.split(self.name)
        pattern = re.escape(pieces[0])
        for quoted, words in zip(pieces[1::3], pieces[3::3], strict=True):
            pattern += f"({QUOTED if quoted else _BARE}){re.escape(words)}"
        return re.compile(pattern)

    @functools.cached_property
    def _clue(self) -> str:
        return max(_PARAMETER.split(self.name)[::3], key=len)

    def is_matching(self, name: str) -> bool:
        return self._clue in name and self._regex.fullmatch(name) is not None

    def values_in(self, line: str) -> Iterator[tuple[str, Value]]:
        match = self._regex.fullmatch(line)
        assert match
        for parameter, text in zip(_PARAMETER.finditer(self.name), match.groups(), strict=True):
            if parameter[1]:
                yield parameter[1], Value(text[1:-1], text[1:-1], unquote(text))
            else:
                yield parameter[2], Value.of(text)

    def parse_arguments(self, name: str) -> dict[str, str]:
        return {parameter: value.plain for parameter, value in self.values_in(name)}


def compounds_in(folder: Path, pack: str | None = None) -> list[Compound]:
    """Those of the files in a steps/ folder, or in a pack's. Raises `Unreadable`."""
    files = [
        (path, path.read_bytes()) for path in sorted(folder.glob("*.feature")) if path.is_file()
    ]
    return [each for path, raw in files if b"@steps" in raw for each in _read(path, raw, pack)]


@functools.cache
def _read(path: Path, _content: bytes, pack: str | None) -> list[Compound]:
    source = FeatureSource(path)
    scenarios = source.scenarios if TAG in source.feature.tags else []
    return [Compound(source, scenario, pack) for scenario in scenarios]


def defines_steps(path: Path) -> bool:
    """Told without parsing the file, which may have mistakes."""
    if "steps" not in (path.parent.name, path.parent.parent.name) or not path.is_file():
        return False
    in_a_pack = path.parent.parent / "_sentence.py"
    head = path.read_text("utf-8", "replace").partition("Feature:")[0]
    tagged = re.search(rf"^[^#\n]*@{TAG}(\s|$)", head, re.MULTILINE)
    return bool(tagged) and (path.parent.name == "steps" or in_a_pack.exists())
