"""What is known of a feature as it is being typed. It runs as a process of its own.

An author's steps are Python, which may print, exit or hang, and cannot be unloaded once it has
been edited. So the server never imports them, and replaces this process when they change.
"""

import os
import re
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

import msgspec
from msgspec import Struct

from ...gherkin.features import UNSAVED, Unreadable, runs_of
from ...gherkin.lint.command import lint
from ...gherkin.lint.problem import Problem
from ...gherkin.reading import read_feature
from ...gherkin.reference import example_of, notes_on
from ...gherkin.vocabulary import Definition, Vocabulary, vocabulary_for


class Question(Struct):
    path: str
    #: What the editor holds of each feature that is open, by path.
    texts: dict[str, str]


class Finding(Struct):
    path: str
    line: int
    text: str
    is_warning: bool = False


class Entry(Struct):
    """A step, as the reference has it."""

    kind: str
    wording: str
    #: The wording, with a choice in the place of each text that it can be about.
    offer: str
    theme: str
    notes: str
    #: Lines of Gherkin.
    example: list[str]
    takes_doc_string: bool
    columns: list[str]
    path: str
    line: int


class Analysis(Struct):
    findings: list[Finding] = []
    entries: list[Entry] = []
    #: For each line that has a step, what it means: more than one entry if it is ambiguous.
    meanings: dict[int, list[Entry]] = {}


def analyse(path: Path) -> Analysis:
    analysis = Analysis([_finding(problem) for problem in lint([path])])
    try:
        vocabulary = vocabulary_for(path.parent)
        analysis.entries = [_entry(definition) for definition in vocabulary.definitions]
        analysis.meanings = _meanings(path, vocabulary)
    except Unreadable:
        pass  # lint has said why
    return analysis


def _finding(problem: Problem) -> Finding:
    return Finding(str(problem.path), problem.line, str(problem.text), problem.is_warning)


def _entry(definition: Definition) -> Entry:
    path, line = definition.place
    doc_string = definition.parameters.get("docstring")
    return Entry(
        kind=definition.kind,
        wording=definition.wording,
        offer=_with_subjects(definition),
        theme=definition.theme,
        notes=notes_on(definition),
        example=example_of(definition),
        takes_doc_string=doc_string is not None and doc_string.default is doc_string.empty,
        columns=list(definition.columns or []),
        path=str(path),
        line=line,
    )


def _with_subjects(definition: Definition) -> str:
    forms = "|".join(resolve_name("crewspec.steps._subjects:FORMS")).replace('""', '"<name>"')
    wording = definition.wording
    for name in re.findall(r"\{(\w+):text\}", definition.context.parser.name):
        wording = wording.replace(f"<{name}>", f"({forms})")
    return wording


def _meanings(path: Path, vocabulary: Vocabulary) -> dict[int, list[Entry]]:
    found: dict[int, dict[Definition, None]] = {}
    for scenario in read_feature(path, vocabulary).scenarios:
        for steps in runs_of(scenario) or [scenario.steps]:
            for step in steps:
                matches = vocabulary.matching(step.name, step.type)
                found.setdefault(step.line_number, {}).update(dict.fromkeys(matches))
    return {line: list(map(_entry, matches)) for line, matches in found.items()}


def private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take standard input and output for ourselves, out of reach of an author's `print`."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


def main() -> None:
    # Python would take an edit of the same size, within the same second, for no edit.
    sys.dont_write_bytecode = True
    questions, answers = private_streams()
    for line in questions:
        question = msgspec.json.decode(line, type=Question)
        UNSAVED.clear()
        UNSAVED.update({Path(path): text for path, text in question.texts.items()})
        answers.write(msgspec.json.encode(analyse(Path(question.path))) + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
