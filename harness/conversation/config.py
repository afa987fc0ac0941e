"""`agents:` in crewspec.yaml: the agents that scenarios can talk to."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar

import msgspec

from ..pasted import is_pasted
from ..settings import FILE_NAME, BadSettings, choices, find, read, section
from .errors import Mistake

Seconds = Annotated[float, msgspec.Meta(gt=0)]
ShellText = Annotated[str, msgspec.Meta(pattern=r"\S")]
Dollars = Annotated[float, msgspec.Meta(ge=0)]


class Price(msgspec.Struct, forbid_unknown_fields=True):
    """Of a million tokens."""

    input: Dollars
    output: Dollars


class Listing(msgspec.Struct, forbid_unknown_fields=True):
    """A command that prints what an agent provides."""

    command: ShellText


class Settings(msgspec.Struct, tag_field="driver", rename="kebab"):
    """What every driver takes."""

    takes_line_breaks: ClassVar[bool] = True

    command: ShellText
    provides: list[str] | Listing = []
    environment: dict[str, str | int] = {}
    shell: ShellText = "sh -c"
    timeout: Seconds = 600
    price: Price | None = None

    def __post_init__(self) -> None:
        for key, command in [("command", self.command), ("shell", self.shell)]:
            if is_pasted(command):
                raise ValueError(f"`{key}` has a no-break space; type an ordinary one in its place")

    @property
    def reports_calls(self) -> bool:
        return True


class ClaudeSettings(Settings, tag="claude"):
    command: ShellText = "claude"


class CodexSettings(Settings, tag="codex"):
    command: ShellText = "codex"


class ReplSettings(Settings, tag="repl"):
    takes_line_breaks: ClassVar[bool] = False

    prompt: str = r"> \Z"
    start_timeout: Seconds = 120
    dump: bool = True
    dump_folder: str | None = None
    dump_folder_inside: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            if re.search(self.prompt, ""):
                raise ValueError("`prompt` matches before anything is printed")
        except re.error as error:
            raise ValueError(f"`prompt` is not a regular expression: {error}") from None
        if self.dump_folder_inside and not self.dump_folder:
            raise ValueError("`dump-folder-inside` needs `dump-folder`, the same folder out here")

    @property
    def reports_calls(self) -> bool:
        return self.dump


DRIVERS: dict[str, type[Settings]] = {
    "repl": ReplSettings,
    "claude": ClaudeSettings,
    "codex": CodexSettings,
}


class Agent(msgspec.Struct):
    name: str
    settings: Settings
    folder: Path  # of its crewspec.yaml, where its commands run


def find_agent(name: str | None, feature: Path, current_folder: Path) -> Agent:
    """The named agent, or the only one, of the file nearest to the feature."""
    path = find(feature.absolute().parent, current_folder)
    if path is None:
        raise Mistake(
            f"there is no {FILE_NAME} above this feature or the current folder; write one, "
            f"such as: agents: {{{name or 'mine'}: {{driver: claude}}}}"
        )
    try:
        agents = read_agents(path)
    except BadSettings as error:
        raise Mistake(str(error)) from None
    if name is None:
        if len(agents) != 1:
            raise Mistake(f"choose one of the agents in {path} with --agent: {', '.join(agents)}")
        [name] = agents
    if name not in agents:
        raise Mistake(f'{path} has no agent "{name}"; {choices(name, agents)}')
    return Agent(name, agents[name], path.parent)


def read_agents(path: Path) -> dict[str, Settings]:
    if not (agents := read(path).agents):
        raise BadSettings(f"{path}: expected `agents:`, and under it each one's name and settings")
    return {str(name): _settings(entry, f"{path}: agents.{name}") for name, entry in agents.items()}


def _settings(entry: Any, place: str) -> Settings:
    if not isinstance(entry, dict) or not entry.get("driver"):
        raise BadSettings(f"{place}: needs a `driver`, one of: {', '.join(DRIVERS)}")
    driver = str(entry["driver"]).lower()
    if driver not in DRIVERS:
        raise BadSettings(f'{place}: unknown driver "{driver}"; {choices(driver, DRIVERS)}')
    return section({**entry, "driver": driver}, DRIVERS[driver], place)
