"""`FILE:LINE`: where a scenario or a row of its examples is, and running only what is there."""

import argparse
import os
from collections import defaultdict
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple

import pytest
from pytest_bdd.parser import ScenarioTemplate

from .collection import SCENARIO, TEXTS
from .project import packaged_scenarios
from .project import short as short


class Row(NamedTuple):
    line: int
    values: dict[str, str]
    #: Those of its table of examples, and the line on which that table begins.
    tags: set[str]
    table_line: int


#: On every item that is a row of an outline.
ROW = pytest.StashKey[Row]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """`crewspec run FILE:LINE` passes `FILE --at=FILE:LINE`."""
    parser.getgroup("crewspec").addoption(
        "--at", action="append", default=[], help=argparse.SUPPRESS
    )


@pytest.hookimpl(wrapper=True)  # so that no item has been deselected yet
def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> Generator[None]:
    by_file: dict[Path, list[pytest.Item]] = defaultdict(list)
    for item in items:
        if SCENARIO in item.stash:
            by_file[item.path].append(item)
    asked, left_out = _asked_lines(config), set[pytest.Item]()
    for path, in_file in by_file.items():
        lines = config.stash[TEXTS][path].split("\n")
        _find_rows(in_file, lines)
        if path in asked:
            wanted = {item for line in asked[path] for item in _at(line, in_file, lines)}
            left_out |= set(in_file) - wanted
    if left_out:
        config.hook.pytest_deselected(items=[item for item in items if item in left_out])
        items[:] = [item for item in items if item not in left_out]
    return (yield)


def _find_rows(items: list[pytest.Item], lines: list[str]) -> None:
    """pytest-bdd hands an item the values of its row, but not where they came from."""
    unclaimed: dict[ScenarioTemplate, list[Row]] = {}
    claimed: dict[int, Row] = {}  # by identity, since two rows may be alike and one may run twice
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if not (values := parameters.get("_pytest_bdd_example")):
            continue
        scenario = item.stash[SCENARIO]
        if scenario not in unclaimed:
            unclaimed[scenario] = list(_rows(scenario, lines))
        if id(values) not in claimed:
            claimed[id(values)] = next(row for row in unclaimed[scenario] if row.values == values)
            unclaimed[scenario].remove(claimed[id(values)])
        item.stash[ROW] = claimed[id(values)]


def _rows(scenario: ScenarioTemplate, lines: list[str]) -> Iterator[Row]:
    for table in filter(None, scenario.examples):
        start = table.line_number or 0
        numbers = (n + 1 for n in range(start, len(lines)) if lines[n].lstrip().startswith("|"))
        next(numbers, None)  # the header
        for values in table.as_contexts():
            yield Row(next(numbers, start), values, table.tags, start)


def _asked_lines(config: pytest.Config) -> dict[Path, list[int]]:
    """Without the files that are asked for whole as well, by their name or their folder's."""

    def located(name: str) -> Path:
        path = Path(os.path.abspath(config.invocation_params.dir / name))
        return path if path.exists() else packaged_scenarios() / name

    asked: dict[Path, list[int]] = defaultdict(list)
    for place in config.getoption("at"):
        name, _, line = place.rpartition(":")
        asked[located(name)].append(int(line))
    named = [located(argument.partition("::")[0]) for argument in config.args] if asked else []
    return {
        path: lines
        for path, lines in asked.items()
        if sum(map(path.is_relative_to, named)) <= len(lines)
    }


def _at(line: int, items: list[pytest.Item], lines: list[str]) -> list[pytest.Item]:
    """A line in a scenario means that one; a line above the first, all of them."""
    if not 0 < line <= len(lines):
        raise pytest.UsageError(f"{short(items[0].path)} has no line {line}")
    while line < len(lines) and lines[line - 1].lstrip().startswith(("@", "#")):
        line += 1
    if found := [item for item in items if _is_named_by(item, line, lines[line - 1].strip())]:
        return found
    starts = {item: item.stash[SCENARIO].line_number for item in items}
    nearest = max((start for start in starts.values() if start <= line), default=None)
    return [item for item in items if nearest in (None, starts[item])]


def _is_named_by(item: pytest.Item, line: int, text: str) -> bool:
    """Whether that is its row, its table of examples, its rule or its rule's background."""
    if (row := item.stash.get(ROW, None)) and line in (row.line, row.table_line):
        return True
    if not (rule := item.stash[SCENARIO].rule):
        return False
    background = rule.background
    if background and line in (background.line_number, *(s.line_number for s in background.steps)):
        return True
    return text == f"{rule.keyword}: {rule.name}".strip()
