"""`crewspec.yaml`: where it is found, and what it may hold. A new key is a field of `Settings`."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import yaml

from .packs import DEFAULT_PACKS, PACKS, with_needs
from .pasted import respaced_yaml
from .strict_yaml import NoRepeatsLoader

FILE_NAME = "crewspec.yaml"
PROGRAM_NAME = re.compile(r"\w[\w.+-]*")

Seconds = Annotated[float, msgspec.Meta(ge=0)]
Shape = TypeVar("Shape", bound=msgspec.Struct)


class BadSettings(Exception):
    """The message names the file, and says what to change."""


class ArubaOptions(msgspec.Struct, rename="kebab"):
    """What a suite sets with `Aruba.configure`, by the same names and with the same defaults."""

    exit_timeout: Seconds = 15
    io_wait_timeout: Seconds = 0.1
    startup_wait_time: Seconds = 0
    stop_signal: str | None = None
    working_directory: str = "tmp/aruba"
    fixtures_directories: tuple[str, ...] = (
        "features/fixtures",
        "spec/fixtures",
        "test/fixtures",
        "fixtures",
    )
    command_search_paths: tuple[str, ...] = ("bin", "exe")
    command_runtime_environment: dict[str, str] = {}
    remove_ansi_escape_sequences: bool = True
    allow_absolute_paths: bool = False

    def __post_init__(self) -> None:
        path = Path(self.working_directory)
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise ValueError("`working-directory` has to be a folder inside the project")


class Settings(msgspec.Struct, rename="kebab"):
    packs: list[str] = []
    #: The command for each name. A name with no command is looked for on the user's own PATH.
    programs: dict[str, str | None] | list[str] = {}
    #: By name. Each entry is left for the conversation pack to read.
    agents: dict[Any, Any] = {}
    #: The names of variables whose values are masked in the reports.
    secrets: list[str] = []
    aruba: ArubaOptions = msgspec.field(default_factory=ArubaOptions)

    @property
    def packs_in_use(self) -> tuple[str, ...]:
        return with_needs(self.packs or DEFAULT_PACKS)

    @property
    def commands(self) -> dict[str, str]:
        given = dict.fromkeys(self.programs) if isinstance(self.programs, list) else self.programs
        return {name: command or name for name, command in given.items()}


def find(*folders: Path) -> Path | None:
    """The nearest file in or above the first of these folders that has one.

    A packaged feature has none above it, so callers name the current folder after its own.
    """
    places = (place for folder in folders for place in (folder, *folder.parents))
    return next((place / FILE_NAME for place in places if (place / FILE_NAME).is_file()), None)


def read(path: Path) -> Settings:
    try:
        raw = path.read_bytes()
        text = raw.decode(yaml.reader.Reader(raw).encoding or "utf-8")
        document = yaml.load(respaced_yaml(text), NoRepeatsLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BadSettings(f"{path}{line}: {error.problem}") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise BadSettings(f"{path} cannot be read as YAML in UTF-8: {error}") from None
    known = _keys_of(Settings)
    if not isinstance(document, dict):
        raise BadSettings(f"{path}: expected keys with a colon after each: {', '.join(known)}")
    # A key with nothing under it is as good as left out, unless it is misspelt.
    given = {key: value for key, value in document.items() if value or key not in known}
    if isinstance(given.get("aruba"), dict):
        section(given["aruba"], ArubaOptions, f"{path}: aruba")
    settings = section(given, Settings, str(path))
    for name in settings.secrets:
        if not name.isidentifier():  # it may be a value, so it is not repeated here
            raise BadSettings(f"{path}: `secrets:` takes names of variables, such as DATABASE_URL")
    for name in settings.packs:
        if name not in PACKS:
            raise BadSettings(f'{path}: unknown pack "{name}"; {choices(name, PACKS)}')
    for name in settings.programs:
        if not PROGRAM_NAME.fullmatch(name):
            example = "such as `mytool: ./build/mytool`"
            raise BadSettings(f'{path}: "{name}" under `programs:` has to be a name, {example}')
    return settings


def section(mapping: dict[Any, Any], shape: type[Shape], place: str) -> Shape:
    """A part of the file, held to its shape. `place` starts the message about a mistake."""
    known = _keys_of(shape)
    for key in mapping:
        if key not in known:
            raise BadSettings(f'{place}: unknown key "{key}"; {choices(str(key), known)}')
    try:
        return msgspec.convert(mapping, shape)
    except msgspec.ValidationError as error:
        raise BadSettings(f"{place}: {str(error).replace('$.', '')}") from None


def choices(wanted: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(wanted, names, n=1):
        return f'did you mean "{nearest[0]}"?'
    return f"there is only: {', '.join(names)}" if names else "there are none"


def _keys_of(shape: type[msgspec.Struct]) -> list[str]:
    tag = shape.__struct_config__.tag_field
    return [*filter(None, [tag]), *(field.encode_name for field in msgspec.structs.fields(shape))]
