"""The scripted agent's language: YAML actions, checked and compiled to the JSON that it follows."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import msgspec
from msgspec import Struct

from .. import operations
from ..gherkin.spelling import nearest, slip_for
from ..strict_yaml import BadYaml, line_of_item, parse_yaml
from ..world.files import Json
from .schemas import Outcome

WRITE = 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"'
COMMIT = 'git add --all && git commit --quiet --allow-empty --message "$1"'


class ProgramAction(Struct, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    """An action that runs a program. Its first field may be given alone: `run: make`."""

    cwd: str | None = None
    env: dict[str, str | None] = {}

    def argv(self, crew: Sequence[str]) -> list[str]:
        raise NotImplementedError

    def compiled(self, crew: Sequence[str]) -> Json:
        return {"argv": self.argv(crew), "cwd": self.cwd, "env": self.env}


class RunAction(ProgramAction):
    command: str
    terminal: bool = False

    def argv(self, crew: Sequence[str]) -> list[str]:
        return ["sh", "-c", self.command]

    def compiled(self, crew: Sequence[str]) -> Json:
        return {**super().compiled(crew), "terminal": self.terminal}


class ReadAction(ProgramAction):
    path: str

    def argv(self, crew: Sequence[str]) -> list[str]:
        return ["cat", "--", self.path]


class CommitAction(ProgramAction):
    repo: str
    message: str = "work"

    def argv(self, crew: Sequence[str]) -> list[str]:
        return ["sh", "-c", f'cd -- "$2" && {COMMIT}', "commit", self.message, self.repo]


class FetchAction(ProgramAction):
    url: str

    def argv(self, crew: Sequence[str]) -> list[str]:
        return ["loopback-fetch", self.url]


class GhAction(ProgramAction):
    arguments: str

    def argv(self, crew: Sequence[str]) -> list[str]:
        return ["sh", "-c", f"FAKE_GH_CALLER=agent gh {self.arguments}"]


class RepoAddAction(ProgramAction):
    repo: str
    task: str | None = None

    def argv(self, crew: Sequence[str]) -> list[str]:
        return [*crew, *operations.repo_add(self.repo, task=self.task)]


class ArtifactAction(ProgramAction):
    locator: str
    kind: str | None = None
    title: str | None = None
    repo: str | None = None
    task: str | None = None

    def argv(self, crew: Sequence[str]) -> list[str]:
        arguments = operations.artifact_add(
            self.locator, kind=self.kind, title=self.title, repo=self.repo, task=self.task
        )
        return [*crew, *arguments]


class ProgressAction(ProgramAction):
    note: str
    task: str | None = None

    def argv(self, crew: Sequence[str]) -> list[str]:
        return [*crew, *operations.progress(self.note, task=self.task)]


class DoneAction(ProgramAction):
    outcome: str | None = None
    message: str | None = None
    allow_dirty: bool = False
    task: str | None = None

    def __post_init__(self) -> None:
        # Any other word may be there to see crew refuse it.
        if meant := slip_for(self.outcome or "", get_args(Outcome)):
            raise ValueError(f'"{self.outcome}" is no outcome; did you mean "{meant}"?')

    def argv(self, crew: Sequence[str]) -> list[str]:
        arguments = operations.done(
            outcome=self.outcome, message=self.message, allow_dirty=self.allow_dirty, task=self.task
        )
        return [*crew, *arguments]


class StatusAction(ProgramAction):
    task: str | None = None
    json: bool = False

    def argv(self, crew: Sequence[str]) -> list[str]:
        return [*crew, *operations.status(self.task, json=self.json)]


COMMANDS: dict[str, type[ProgramAction]] = {
    "run": RunAction,
    "read": ReadAction,
    "commit": CommitAction,
    "fetch": FetchAction,
    "gh": GhAction,
    "repo-add": RepoAddAction,
    "artifact": ArtifactAction,
    "progress": ProgressAction,
    "done": DoneAction,
    "status": StatusAction,
}
#: What the agent does by itself, and the type of the value that each takes.
BUILT_IN: dict[str, Any] = {"say": str, "sleep": float, "wait": str | None, "exit": int | None}
ACTIONS = ("write", *COMMANDS, *BUILT_IN)
#: The fields that name a place, and that no shell will read.
PLACES = ("cwd", "path", "url")

Place = Callable[[str], str]


def compile_attempts(text: str, place: Place = str) -> list[Json]:
    """A script of which every action can be refused."""
    actions = compile_script(text, place=place)
    if not actions:
        raise BadYaml("there is no action here, so nothing would be tried")
    for action in actions:
        if action["name"] in BUILT_IN:
            raise BadYaml(f'"{action["name"]}" runs no program, so it cannot be tried here')
    return actions


def compile_script(text: str, crew: Sequence[str] = ("crew",), place: Place = str) -> list[Json]:
    """Raise `BadYaml`, naming the action, for anything that the agent could not follow."""
    script = parse_yaml(text)
    if not isinstance(script, list):
        raise BadYaml("a script is a YAML list of actions, such as `- wait`")
    actions = []
    for index, item in enumerate(script):
        try:
            actions += _compile_item(item, crew, place)
        except BadYaml as error:
            error.line = line_of_item(text, index)
            raise
    return actions


def _compile_item(item: object, crew: Sequence[str], place: Place) -> list[Json]:
    if isinstance(item, str):
        item = {item: None}
    if not isinstance(item, dict) or len(item) != 1:
        raise BadYaml(f"an action is `- name` or `- name: value`, one to a dash; got {item}")
    [(name, value)] = item.items()
    if name not in ACTIONS:
        near = nearest(str(name), ACTIONS)
        hint = f'did you mean "{near}"?' if near else f"the actions are {', '.join(ACTIONS)}"
        raise BadYaml(f'unknown action "{name}"; {hint}')
    try:
        return [{"name": name, **action} for action in _compile_action(name, value, crew, place)]
    except msgspec.ValidationError as error:
        raise BadYaml(f'action "{name}": {error}') from None


def _compile_action(name: str, value: object, crew: Sequence[str], place: Place) -> list[Json]:
    if name == "write":
        contents = msgspec.convert(value, dict[str, str])
        return [
            {"argv": ["sh", "-c", WRITE, "write", place(path)], "input": text}
            for path, text in contents.items()
        ]
    if name in BUILT_IN:
        return [{"value": msgspec.convert(value, BUILT_IN[name])}]
    command = COMMANDS[name]
    if not isinstance(value, dict):
        value = {} if value is None else {command.__struct_encode_fields__[0]: value}
    action = msgspec.convert(value, command)
    for field in PLACES:
        if text := getattr(action, field, None):
            setattr(action, field, place(text))
    return [action.compiled(crew)]
