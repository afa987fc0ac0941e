"""A run's feature files as Cucumber sees them, which both of its formats build on."""

import contextlib
from collections.abc import Mapping
from typing import Any

from gherkin.errors import ParserError
from gherkin.pickles.compiler import Compiler
from gherkin.stream.id_generator import IdGenerator

from ..gherkin.features import parse, tags_in
from ..world.files import Json
from .results import Scenario


class _Compiler(Compiler):
    """Gherkin's own takes a column's name for a pattern, and so fails on one such as `a**b`."""

    def _interpolate(self, name: Any, variable_cells: Any, value_cells: Any) -> Any:
        for variable, value in zip(variable_cells, value_cells, strict=True):
            name = name and name.replace(f"<{variable['value']}>", value["value"])
        return name


class _ReportIds(IdGenerator):
    """Apart from those in the documents, which another process may have counted out."""

    def get_next_id(self) -> str:
        return f"r{super().get_next_id()}"


class Pickles:
    """A *pickle* is Cucumber's word for a scenario, or a row of an outline, ready to run."""

    def __init__(self, sources: Mapping[str, str], parsed: Mapping[str, Any]) -> None:
        """`parsed` has the documents of any texts that have been read already."""
        #: By path. A file is missing only if masking a secret took one of Gherkin's own words.
        self.documents: dict[str, Json] = {}
        self._pickles: dict[tuple[str, int], Any] = {}
        ids = _ReportIds()
        unused = dict(parsed)  # two files that are alike may not share their ids
        for path, text in sources.items():
            with contextlib.suppress(ParserError):
                document: Any = {**(unused.pop(text, None) or parse(text, ids)), "uri": path}
                self.documents[path] = document
                for pickle in _Compiler(ids).compile(document):
                    self._pickles[path, pickle["location"]["line"]] = pickle
        self._tag_lines = {
            tag["id"]: tag["location"]["line"]
            for path, document in self.documents.items()
            if "@" in sources[path]
            for tag in tags_in(document)
        }

    def of(self, scenario: Scenario) -> Json | None:
        return self._pickles.get((scenario.path, scenario.own_line))

    def tag_lines(self, scenario: Scenario) -> dict[str, int]:
        """By the tag's name, with its `@`."""
        tags = (self.of(scenario) or {}).get("tags", [])
        return {tag["name"]: self._tag_lines[tag["astNodeId"]] for tag in tags}
