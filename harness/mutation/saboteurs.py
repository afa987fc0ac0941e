"""Saboteurs as they are declared in YAML. docs/mutation.md explains each key."""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from .. import operations
from ..strict_yaml import BadYaml, parse_yaml
from ..world.files import Json

ANY = "any:value"
PACKAGED = Path(__file__).with_name("saboteurs")
GENERAL = Path(__file__).with_name("general.yaml")
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")

Ids = Annotated[list[str], Meta(min_length=1)]
StreamChange = Literal["nothing", "garbled", "swapped"]


class BadSaboteurs(Exception):
    """A file of saboteurs that cannot be used."""


class Saboteur(Struct, forbid_unknown_fields=True, rename="kebab"):
    breaks: str
    caught_by: Ids = []
    spares: Ids = []

    # When it acts.
    during: list[str] = []
    provided: str = ""

    # What the program is given.
    drop: list[str] = []
    add: dict[str, bool | str] = {}
    env: dict[str, str] = {}
    config: Json = {}
    manifest: Json = {}

    # What passes between crew and a source.
    tasks: Json = {}
    event_type: str | None = None
    event: Json = {}
    answer: Json = {}
    times: Annotated[int, Meta(ge=1)] = 1

    # What comes of the command.
    records: Json = {}
    output: dict[str, str] = {}
    stdout: StreamChange | None = None
    stderr: StreamChange | None = None
    exit: dict[int, int] = {}
    other_failures: int | None = None

    # Shell text, for the rest.
    before: str = ""
    instead: str = ""
    after: str = ""

    def __post_init__(self) -> None:
        if bool(self.caught_by) != bool(self.spares):
            raise ValueError("give both `caught-by` and `spares`, or neither")
        if self.output and (self.stdout or self.stderr):
            raise ValueError("`output` does not go with `stdout` or `stderr`")
        if both := set(self.caught_by) & set(self.spares):
            raise ValueError(f"{min(both)} is in both `caught-by` and `spares`")
        if (self.drop or self.add) and not self.during:
            raise ValueError("`drop` and `add` need `during`, to say whose options they are")
        for pattern, replacement in self.output.items():
            try:
                re.sub(pattern, replacement, "")
            except re.error as error:
                raise ValueError(f"`output` has a bad regular expression: {error}") from None
        self.commands()

    @property
    def is_general(self) -> bool:
        """It names no scenario, and is tried on all."""
        return not self.caught_by

    def commands(self) -> list[Json]:
        """The command lines that it acts on, and how it changes each."""
        every: Json = {"words": [], "drop": {}, "add": []}
        return [_command_words(name, self.drop, self.add) for name in self.during] or [every]


def packaged(*, with_crew: bool) -> list[Path]:
    return [GENERAL, PACKAGED] if with_crew else [GENERAL]


def load(paths: Iterable[Path]) -> dict[str, Saboteur]:
    """From YAML files, and folders of them."""
    found: dict[str, Saboteur] = {}
    for path in paths:
        for file in sorted(path.glob("*.y*ml")) if path.is_dir() else [path]:
            for name, saboteur in _read(file):
                if found.setdefault(name, saboteur) is not saboteur:
                    raise BadSaboteurs(f"{file}: the name {name} is taken; choose another")
    if not found:
        raise BadSaboteurs(f"there are no saboteurs in {', '.join(map(str, paths))}")
    return found


def _read(file: Path) -> Iterable[tuple[str, Saboteur]]:
    try:
        declared = parse_yaml(file.read_text("utf-8-sig"))
    except OSError as error:
        raise BadSaboteurs(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadSaboteurs(f"{file} is not UTF-8; save it as UTF-8") from None
    except BadYaml as error:
        place = file if error.line is None else f"{file}:{error.line + 1}"
        raise BadSaboteurs(f"{place}: {error}") from None
    if not isinstance(declared, dict):
        raise BadSaboteurs(f"{file}: expected `name:` lines, each with a saboteur under it")
    for name, fields in declared.items():
        if not (isinstance(name, str) and NAME.fullmatch(name)):
            raise BadSaboteurs(f"{file}: write the name {name!r} in lower case, with dashes")
        try:
            yield name, msgspec.convert(fields, Saboteur, strict=False)
        except msgspec.ValidationError as error:
            raise BadSaboteurs(f"{file}: {name}: {error}") from None


def _command_words(name: str, drop: Sequence[str], add: Mapping[str, bool | str]) -> Json:
    """How a command is spelt, found by asking `operations`, which alone knows.

    `words` begin the command; `drop` maps options to their length in words; `add` follows.
    """
    known = {
        function_name.replace("_", "-"): function
        for function_name, function in inspect.getmembers(operations, inspect.isfunction)
        if function.__module__ == operations.__name__ and not function_name.startswith("_")
    }
    if name not in known:
        raise ValueError(f"`during` has no command {name!r}; there are {', '.join(known)}")
    operation = known[name]
    parameters = inspect.signature(operation).parameters.values()
    operands = [ANY for each in parameters if each.default is each.empty]
    options = {p.name.replace("_", "-"): p for p in parameters if p.kind is p.KEYWORD_ONLY}
    plain = operation(*operands)

    def spelt(option: str, value: bool | str | None = None) -> list[str]:
        if option not in options:
            choices = ", ".join(options) or "none"
            raise ValueError(f"{name} has no option {option!r}; it has {choices}")
        if value is None:
            value = True if options[option].default is False else ANY
        return list(operation(*operands, **{options[option].name: value})[len(plain) :])

    return {
        "words": list(takewhile(lambda word: word != ANY, plain)),
        "drop": {words[0]: len(words) for words in map(spelt, drop)},
        "add": [word for option, value in add.items() for word in spelt(option, value)],
    }
