"""Saboteurs as they are declared in YAML. docs/mutation.md explains each key."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ..contract import Json
from ..notation import NotationError, parse_yaml
from .command_words import command_words

PACKAGED = Path(__file__).with_name("saboteurs")
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")

Ids = Annotated[list[str], Meta(min_length=1)]


class BadSaboteurs(Exception):
    """A file of saboteurs that cannot be used."""


class Saboteur(Struct, forbid_unknown_fields=True, rename="kebab"):
    breaks: str
    caught_by: Ids
    spares: Ids

    # When it acts.
    during: list[str] = []
    provided: str = ""

    # What crew is given.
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
    exit: dict[int, int] = {}

    # Shell text, for the rest.
    before: str = ""
    instead: str = ""
    after: str = ""

    def __post_init__(self) -> None:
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

    def commands(self) -> list[Json]:
        """The command lines that it acts on, and how it changes each."""
        every: Json = {"words": [], "drop": {}, "add": []}
        return [command_words(name, self.drop, self.add) for name in self.during] or [every]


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
    except NotationError as error:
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
