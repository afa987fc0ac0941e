"""The steps that another step stands for, or that a step in Python calls."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from pytest_bdd.parser import Step

from .compounds import DOC_STRING, Compound, Value, fill_line, fill_text, is_open
from .reading import settle
from .vocabulary import Vocabulary

DEEPEST = 40


class BadCall(AssertionError):
    """A step that cannot be turned into the steps that it stands for."""


class InnerStep(Step):
    """Its `line_number` is that of the scenario's own step, where its problems are reported."""

    def __init__(
        self, outer: Step, keyword: str, name: str, place: tuple[Path, int], within: Compound | None
    ) -> None:
        super().__init__(name, outer.type, 0, outer.line_number, keyword)
        self.outer = outer
        #: Where it is written, and in which sentence, unless that is in Python.
        self.place, self.within = place, within
        #: What a packaged sentence means does not change with the author's own steps.
        self.only_packaged = bool(within and within.pack)
        #: Whether it alone is given the doc string of its outer step.
        self.inherits_text = False


def chain_of(step: Step) -> list[InnerStep]:
    """From the outermost inner step down to this one."""
    return [*chain_of(step.outer), step] if isinstance(step, InnerStep) else []


def outermost(step: Step) -> Step:
    """The one that is written in the scenario."""
    return outermost(step.outer) if isinstance(step, InnerStep) else step


def inner_steps(
    step: Step, compound: Compound, vocabulary: Vocabulary, known: Mapping[str, Value]
) -> list[InnerStep]:
    """One level down. `known` has the placeholders that are filled in everywhere."""
    above = [each.within for each in chain_of(step)]
    if compound in above:
        circle = [each.name for each in [*above[above.index(compound) :], compound] if each]
        raise BadCall(f"this step is made of itself, and would never end: {' -> '.join(circle)}")
    if not compound.steps:
        raise BadCall(f"the definition of this step in {compound.source.path.name} has no steps")
    _check_what_is_below(step, compound)
    values = {**known, **dict(compound.values_in(step.name))}
    if step.docstring is not None:
        values[DOC_STRING] = Value.of(step.docstring)
    found = []
    for row in _rows(step, compound):
        current = "given"
        for written in compound.steps:
            inner = _filled_in(written, step, compound, values | row)
            meanings = vocabulary.meanings(inner, any_keyword=True)
            settle(inner, meanings, current, inner.docstring, verbatim=vocabulary.follows_cucumber)
            current = inner.type
            found.append(inner)
    return found


def _check_what_is_below(step: Step, compound: Compound) -> None:
    takes_table = bool(compound.columns) or (compound.hands_on and DOC_STRING not in compound.used)
    if step.datatable and not takes_table:
        raise BadCall("this step takes no table, and would ignore it")
    if step.docstring is not None and not compound.doc:
        raise BadCall("this step takes no doc string, and would ignore it")
    if step.docstring is None and not step.datatable and (compound.doc or takes_table):
        wanted = ["a doc string"] * bool(compound.doc) + ["a table"] * takes_table
        raise BadCall(f"this step needs {' or '.join(wanted)} below it")


def _rows(step: Step, compound: Compound) -> list[dict[str, Value]]:
    if not (compound.columns and step.datatable):
        return [{}]
    header, *rows = [list(map(str, row)) for row in step.datatable.raw()]
    if sorted(header) != sorted(compound.columns) or not rows:
        raise BadCall(f"this step needs the columns {', '.join(compound.columns)}, and a row")
    return [dict(zip(header, map(Value.of, row), strict=True)) for row in rows]


def _filled_in(
    written: Step, outer: Step, compound: Compound, values: Mapping[str, Value]
) -> InnerStep:
    place = (compound.source.path, written.line_number)
    inner = InnerStep(outer, written.keyword, fill_line(written.name, values), place, compound)
    inner.type = written.type
    if compound.hands_on and is_open(written):
        inner.docstring, inner.datatable = outer.docstring, outer.datatable
        is_alone = sum(map(is_open, compound.steps)) == 1 and DOC_STRING not in compound.used
        inner.inherits_text = is_alone and not compound.columns and outer.docstring is not None
    elif written.docstring is not None:
        inner.docstring = fill_text(compound.source.doc_strings[written.line_number], values)
    elif written.datatable:
        inner.datatable = copy.deepcopy(written.datatable)
        for cell in (cell for row in inner.datatable.rows for cell in row.cells):
            cell.value = fill_text(cell.value, values)
    return inner


def spelt_out(steps: Iterable[Step], vocabulary: Vocabulary) -> Iterator[Step]:
    """With its own steps in place of each that is made of steps. Lint reports a bad call."""
    for step in steps:
        match vocabulary.meanings(step):
            case [definition] if definition.compound:
                try:
                    inner = inner_steps(step, definition.compound, vocabulary, {})
                except BadCall:
                    yield step
                else:
                    yield from spelt_out(inner, vocabulary)
            case _:
                yield step
