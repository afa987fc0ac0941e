"""`agents:` in crewspec.yaml: the agents that scenarios can talk to."""

import json
import re
import string
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from ..pasted import is_pasted
from ..settings import FILE_NAME, BadSettings, choices, find, read, section
from .errors import Mistake

Seconds = Annotated[float, msgspec.Meta(gt=0)]
ShellText = Annotated[str, msgspec.Meta(pattern=r"\S")]
Dollars = Annotated[float, msgspec.Meta(ge=0)]

#: The agent that judges, where a step names no other.
JUDGE = "judge"


class Price(msgspec.Struct, forbid_unknown_fields=True):
    """Of a million tokens."""

    input: Dollars
    output: Dollars


class Listing(msgspec.Struct, forbid_unknown_fields=True):
    """A command that prints what an agent provides."""

    command: ShellText


class Settings(msgspec.Struct, tag_field="driver", rename="kebab", kw_only=True):
    """What every driver takes."""

    takes_line_breaks: ClassVar[bool] = True

    provides: list[str] | Listing = []
    environment: dict[str, str | int] = {}
    shell: ShellText = "sh -c"
    timeout: Seconds = 600
    price: Price | None = None

    def __post_init__(self) -> None:
        _refuse_pasted("shell", self.shell)

    @property
    def address(self) -> str:
        """What reports show, to say which agent this is."""
        raise NotImplementedError

    @property
    def reports_calls(self) -> bool:
        return True


class ProgramSettings(Settings):
    """What every driver takes that starts its agent."""

    command: ShellText

    def __post_init__(self) -> None:
        super().__post_init__()
        _refuse_pasted("command", self.command)

    @property
    def address(self) -> str:
        return self.command


class ClaudeSettings(ProgramSettings, tag="claude"):
    command: ShellText = "claude"


class CodexSettings(ProgramSettings, tag="codex"):
    command: ShellText = "codex"


class ReplSettings(ProgramSettings, tag="repl"):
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


class AcpSettings(ProgramSettings, tag="acp"):
    permissions: Literal["reject", "allow"] = "reject"
    start_timeout: Seconds = 120


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    """One that an `http` agent's model is offered, and where its result comes from."""

    description: str = ""
    parameters: dict[str, Any] = msgspec.field(
        default_factory=lambda: {"type": "object", "properties": {}}
    )
    command: ShellText | None = None
    result: Any = None

    def __post_init__(self) -> None:
        if (self.command is None) == (self.result is None):
            raise ValueError("a tool needs either a `command` or a `result`")
        _refuse_pasted("command", self.command or "")
        _refuse_all_but_json("parameters", self.parameters)
        _refuse_all_but_json("result", self.result)


class HttpSettings(Settings, tag="http"):
    url: str
    model: str = ""
    api_key: str = ""
    headers: dict[str, str] = {}
    system: str = ""
    parameters: dict[str, Any] = {}
    stream: bool = True
    tools: dict[str, Tool] = {}
    max_requests: Annotated[int, msgspec.Meta(ge=1)] = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.match(r"(?i)https?://[^/@]+(/|$)|\$", self.url):
            raise ValueError("`url` has to be like http://127.0.0.1:8080/v1, with no login in it")
        for key, text in [("url", self.url), ("api-key", self.api_key), *self.headers.items()]:
            if not string.Template(text).is_valid():
                raise ValueError(f"in `{key}`, write a variable as ${{NAME}} and a dollar as $$")
        if own := sorted({"messages", "tools", "stream"} & self.parameters.keys()):
            raise ValueError(f"`parameters` cannot have `{own[0]}`, which crewspec fills in")
        _refuse_all_but_json("parameters", self.parameters)

    @property
    def address(self) -> str:
        return f"{self.model} at {self.url}" if self.model else self.url

    @property
    def reports_calls(self) -> bool:
        """An endpoint that has tools of its own does not tell of them."""
        return bool(self.tools)


def _refuse_pasted(key: str, command: str) -> None:
    if is_pasted(command):
        raise ValueError(f"`{key}` has a no-break space; type an ordinary one in its place")


def _refuse_all_but_json(key: str, value: Any) -> None:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError(f"`{key}` has a value that JSON lacks, such as a date; quote it") from None


DRIVERS: dict[str, type[Settings]] = {
    "repl": ReplSettings,
    "claude": ClaudeSettings,
    "codex": CodexSettings,
    "acp": AcpSettings,
    "http": HttpSettings,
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
        candidates = agents.keys() - {JUDGE} or agents.keys()
        if len(candidates) != 1:
            raise Mistake(f"choose one of the agents in {path} with --agent: {', '.join(agents)}")
        [name] = candidates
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
