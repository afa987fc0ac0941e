"""Checks on one step: that it means exactly one thing, and that what it carries is used."""

import inspect
import re
from collections.abc import Iterator
from pkgutil import resolve_name

from pytest_bdd.parser import Step

from ...packs import PACKS
from ...pasted import NO_BREAK_SPACE
from ...strict_yaml import BadYaml
from ..calls import StepCall
from ..compounds import Compound, text_of
from ..inner_steps import BadCall, inner_steps
from ..project import short
from ..spelling import nearest
from ..vocabulary import Definition, Vocabulary
from .problem import Advice, LineProblem, nearest_step, shown

READERS = {"yaml": "crewspec.strict_yaml:parse_yaml"} | {
    kind: reader for pack in PACKS.values() for kind, reader in pack.doc_readers.items()
}


def check_fit(step: Step, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    """What would keep the step from being run at all."""
    matches = vocabulary.meanings(step)
    if not matches:
        yield step.line_number, _undefined(step, vocabulary)
    elif len(matches) > 1:
        places = " and ".join(f"{shown(m.place[0])}:{m.place[1]}" for m in matches)
        yield step.line_number, f"ambiguous step: {step.name}; it is defined at {places}"
    elif compound := matches[0].compound:
        yield from _inner_steps(step, compound, vocabulary)
    else:
        if inspect.iscoroutinefunction(matches[0].context.step_func):
            yield step.line_number, "this step is defined with `async def`, so it would never run"
        yield from _attachments(step, matches[0])


def check_step(step: Step, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    yield from check_fit(step, vocabulary)
    if len(matches := vocabulary.meanings(step)) != 1:
        return
    yield from _kind(step, matches[0])
    if not matches[0].compound:
        for check in (_columns, _doc_string):
            yield from check(step, matches[0])
        for check_call in (_types, _empty_texts, _no_break_spaces):
            yield from check_call(StepCall(step, matches[0]))


def _inner_steps(step: Step, compound: Compound, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    """A problem in one of them is given with both lines."""
    try:
        steps = inner_steps(step, compound, vocabulary, {})
    except BadCall as error:
        yield step.line_number, str(error)
        return
    for inner in steps:
        path, line = inner.place
        for _, problem in check_step(inner, vocabulary):
            yield step.line_number, type(problem)(f"in {short(path)}:{line}: {problem}")


def _undefined(step: Step, vocabulary: Vocabulary) -> str:
    if elsewhere := vocabulary.matching(step.name):
        hint = f"it is defined for {elsewhere[0].kind} only"
    elif retyped := [text for text in _retyped(step.name) if vocabulary.matching(text)]:
        hint = f"write it as: {retyped[0]}"
    elif near := nearest_step(step.name, vocabulary, cutoff=0.4):
        hint = f"the nearest is: {near.wording}"
    else:
        hint = "`crewspec steps` lists them all"
    return f"undefined step: {step.name}; {hint}"


def _retyped(text: str) -> tuple[str, str]:
    """Without what is hard to see: other quotes and spaces, a full stop, a capital letter."""
    plain = re.sub(r"[\u201c\u201d\u201e]|\B['\u2018]|['\u2019]\B", '"', text)
    plain = " ".join(re.sub(r"[\u200b\u2060\ufeff]", "", plain).split()).removesuffix(".")
    return plain, plain[:1].lower() + plain[1:]


def _kind(step: Step, definition: Definition) -> Iterator[LineProblem]:
    if step.keyword.strip() == "Then" and definition.kind in ("Given", "When"):
        yield (
            step.line_number,
            f"this step acts and checks nothing; write it after {definition.kind}",
        )


def _attachments(step: Step, definition: Definition) -> Iterator[LineProblem]:
    for name, words, attached in [
        ("datatable", "table", step.datatable),
        ("docstring", "doc string", step.docstring),
    ]:
        parameter = definition.parameters.get(name)
        if attached is not None and parameter is None:
            yield step.line_number, f"this step takes no {words}, and would ignore it"
        elif attached is None and parameter and parameter.default is parameter.empty:
            yield step.line_number, f"this step needs a {words} below it"


def _columns(step: Step, definition: Definition) -> Iterator[LineProblem]:
    if step.datatable is None or definition.columns is None:
        return
    header = step.datatable.rows[0]
    names = [cell.value for cell in header.cells]
    for index, name in enumerate(names):
        if name in names[:index]:
            yield header.location.line, f'the column "{name}" is there twice'
        elif name not in definition.columns:
            near = nearest(name, definition.columns)
            hint = f'did you mean "{near}"?' if near else f"use {', '.join(definition.columns)}"
            yield header.location.line, f'unknown column "{name}"; {hint}'


def _values(call: StepCall) -> Iterator[tuple[int, str, object]]:
    """Each argument, item of a list and filled cell, with its line and its name."""
    for name, argument in call.arguments.items():
        for value in argument if isinstance(argument, list) else [argument]:
            yield call.step.line_number, name, value
    if call.step.datatable and call.definition.columns:
        header, *rows = call.step.datatable.rows
        for row in rows:
            for column, cell in zip(header.cells, row.cells, strict=True):
                if cell.value:
                    yield row.location.line, column.value, cell.value


def _types(call: StepCall) -> Iterator[LineProblem]:
    types = call.definition.types
    for line, name, value in _values(call):
        if name in types and (mistake := types[name].mistake(value)):
            yield line, f"{name.replace('_', ' ')}: {mistake}"


def _empty_texts(call: StepCall) -> Iterator[LineProblem]:
    if call.is_check and call.definition.pack and "world" in call.definition.parameters:
        for line, name, value in _values(call):
            if value == "" and name != "whole":
                yield line, 'the empty text "" is part of everything, so it would check nothing'


def _no_break_spaces(call: StepCall) -> Iterator[LineProblem]:
    if found := NO_BREAK_SPACE.search(call.text):
        problem = (
            f"this step has a no-break space (U+{ord(found[0]):04X}), which is taken as written; "
            "if it came from a paste, type an ordinary space in its place"
        )
        yield call.step.line_number, Advice(problem)


def _a_word(name: re.Match[str]) -> str:
    return "x" + re.sub(r"\W", "_", name[1])


def _doc_string(step: Step, definition: Definition) -> Iterator[LineProblem]:
    if step.docstring is None or definition.doc not in READERS:
        return
    read = resolve_name(READERS[definition.doc])
    try:
        # In a run, ${NAME} is filled in before the YAML is read.
        if read(re.sub(r"\$\{([^}\n]*)\}", _a_word, step.docstring)) is None:
            raise BadYaml("the doc string is empty")
    except BadYaml as error:
        first_line = step.line_number + 2  # below the step and the opening quotes
        yield first_line + (error.line or 0), str(error)


def misspelt_placeholders(step: Step, columns: list[str]) -> Iterator[LineProblem]:
    """One that names no column stays in the step as text, which is right only for markup."""
    for name in re.findall(r"<([^<>\n]+)>", text_of(step)):
        if name not in columns and (near := nearest(name, columns, cutoff=0.7)):
            problem = f"no column of the examples is called <{name}>; did you mean <{near}>?"
            yield step.line_number, problem
