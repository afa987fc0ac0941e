"""Reading a .feature file, keeping what pytest-bdd's parser would drop without a word."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gherkin.ast_builder import AstBuilder
from gherkin.errors import CompositeParserException
from gherkin.parser import Parser
from gherkin.stream.id_generator import IdGenerator
from pytest_bdd import gherkin_parser
from pytest_bdd.parser import Background, Feature, FeatureParser, Rule, ScenarioTemplate, Step

from ..pasted import respaced_gherkin

ENCODING = "utf-8-sig"
ID_TAG = re.compile(r"[A-Z][A-Z0-9]*(-[A-Z0-9]+)*-\d+")
BUILT = ("build", "dist")
NEVER_SEARCHED = (*BUILT, "node_modules", "site-packages", "venv")
#: What an editor holds of a file, which is read in its place. Only `crewspec lsp` fills it.
UNSAVED: dict[Path, str] = {}
#: One for all files, so that their documents can go into one report.
IDS = IdGenerator()


class Unreadable(Exception):
    """A feature file that is not Gherkin, or a module of steps that cannot be imported."""

    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(problem)
        self.path, self.line = path, line


def id_of(scenario: ScenarioTemplate) -> str | None:
    return next((tag for tag in sorted(scenario.tags) if ID_TAG.fullmatch(tag)), None)


def tags_of(scenario: ScenarioTemplate) -> set[str]:
    return scenario.tags | scenario.feature.tags | (scenario.rule.tags if scenario.rule else set())


def runs_of(scenario: ScenarioTemplate) -> list[list[Step]]:
    """The scenario's steps as they will be run: once, or once for each row of its examples."""
    if not scenario.examples:
        return [scenario.steps]
    rows = [row for examples in scenario.examples for row in examples.as_contexts()]
    return [scenario.render(row).steps for row in rows]


def is_feature(name: str) -> bool:
    return name.lower().endswith(".feature")


def is_a_topic(folder: Path) -> bool:
    """features/build is about a command called build, and is not what one has left."""
    names = (parent.name for parent in folder.parents[:2])
    return folder.name in BUILT and "features" in names and folder.is_dir()


def _is_searched(folder: Path) -> bool:
    return is_a_topic(folder) or (folder.name[0] != "." and folder.name not in NEVER_SEARCHED)


def feature_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if _is_searched(Path(folder, name))]
        found += [Path(folder, name) for name in names if is_feature(name)]
    return sorted(found)


class FeatureSource(FeatureParser):
    """Raises `Unreadable` for a file that is not Gherkin."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path.parent), path.name, ENCODING)
        self.path = path
        #: All of them: the feature keeps only the last of those that share a name.
        self.scenarios: list[ScenarioTemplate] = []
        self._descriptions: list[tuple[int, str]] = []
        self._rows: list[int] = []
        #: Every tag, without its "@", and its line.
        self.tags: list[tuple[int, str]] = []
        #: By their step's line, with the indentation that pytest-bdd takes from them.
        self.doc_strings: dict[int, str] = {}
        self.lines = self._tidied(self._read())
        self.feature = self.parse()
        self._descriptions.append((self.feature.line_number, self.feature.description))

    def by_test_name(self) -> dict[str, ScenarioTemplate]:
        """That is the ID, if there is one."""
        return {id_of(scenario) or scenario.name: scenario for scenario in self.scenarios}

    def free_text(self) -> dict[int, str]:
        """The lines that Gherkin took as description, by number."""
        found = {}
        stripped = [line.strip() for line in self.lines]
        for number, description in self._descriptions:
            for line in filter(None, map(str.strip, description.split("\n"))):
                if line in stripped[number:]:
                    number = stripped.index(line, number) + 1
                    found[number] = line
        return found

    def open_rows(self) -> list[int]:
        """The table rows with text after their last bar, which Gherkin drops."""
        rests = {number: self.lines[number - 1].rpartition("|")[2].strip() for number in self._rows}
        return [number for number, rest in rests.items() if rest and not rest.startswith("#")]

    def parse_steps(self, steps_data: list[gherkin_parser.Step]) -> list[Step]:
        for table in filter(None, (step.datatable for step in steps_data)):
            self._rows += [row.location.line for row in table.rows]
        # pytest-bdd refuses a first `*` or `And`, which Gherkin allows.
        if steps_data and steps_data[0].keyword_type not in ("Context", "Action", "Outcome"):
            steps_data[0].keyword_type = "Context"
        return super().parse_steps(steps_data)

    def parse_scenario(
        self, scenario_data: gherkin_parser.Scenario, feature: Feature, rule: Rule | None = None
    ) -> ScenarioTemplate:
        self.scenarios.append(super().parse_scenario(scenario_data, feature, rule))
        self._descriptions.append((scenario_data.location.line, scenario_data.description))
        for examples in scenario_data.examples:
            rows = [examples.table_header, *(examples.table_body or [])]
            self._rows += [row.location.line for row in rows if row]
        if rule:
            self._descriptions.append((feature.line_number, rule.description))
        return self.scenarios[-1]

    def parse_background(self, background_data: gherkin_parser.Background) -> Background:
        self._descriptions.append((background_data.location.line, background_data.description))
        return super().parse_background(background_data)

    def _read(self) -> list[str]:
        try:
            text = UNSAVED[self.path] if self.path in UNSAVED else self.path.read_text(ENCODING)
            return text.split("\n")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise Unreadable(self.path, line, "this is not UTF-8; save the file as UTF-8") from None
        except OSError as error:
            raise Unreadable(self.path, 1, f"cannot be read: {error.strerror}") from None

    def _tidied(self, lines: list[str]) -> list[str]:
        if is_blank(lines):
            raise Unreadable(self.path, 1, 'the file is empty; it should start with "Feature:"')
        return respaced_gherkin(lines)

    def _parse_feature_file(self) -> gherkin_parser.GherkinDocument:
        try:
            document = self.document = parse(text := "\n".join(self.lines))
        except CompositeParserException as error:
            first = error.errors[0]
            problem = f"Gherkin syntax: {_plainly(str(first))}"
            raise Unreadable(self.path, first.location["line"], problem) from None
        tags = tags_in(document) if "@" in text else ()
        self.tags = [(tag["location"]["line"], tag["name"][1:]) for tag in tags]
        self.doc_strings = dict(_doc_strings_in(document.get("feature") or {}))
        return gherkin_parser.GherkinDocument.from_dict(document)


def is_blank(lines: list[str]) -> bool:
    return all(not line.strip() or line.lstrip().startswith("#") for line in lines)


def parse(text: str, ids: IdGenerator = IDS) -> Any:
    return Parser(AstBuilder(ids)).parse(text)


def tags_in(node: object) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield from node.get("tags", [])
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from tags_in(child)


def _doc_strings_in(node: Any) -> Iterator[tuple[int, str]]:
    for step in node.get("steps", []):
        if "docString" in step:
            yield step["location"]["line"], step["docString"]["content"]
    for child in node.get("children", []):
        for part in child.values():
            yield from _doc_strings_in(part)


def _plainly(parser_error: str) -> str:
    """Turn "(3:1): expected: #StepLine, #Comment, got 'x'" into words."""
    text = parser_error.partition("): ")[2]
    match = re.fullmatch(r"expected: (.*?), got '(.*)'", text)
    if not match:
        return (
            "the file ends too soon; is a doc string left open?" if "end of file" in text else text
        )
    meanings = {"#FeatureLine": '"Feature:"', "#StepLine": "a step", "#ScenarioLine": '"Scenario:"'}
    wanted = " or ".join(words for token, words in meanings.items() if token in match[1])
    return f"expected {wanted or 'something else'} here, not: {match[2]}"
