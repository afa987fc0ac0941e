"""The world of one run, and how what its steps set up is handed to the agent and its shell."""

import os
import re
import shlex
from collections.abc import Iterator

import msgspec
import pytest

from ..gherkin.calls import NAME
from ..world.clean_up import remove
from ..world.shell_syntax import filled
from ..world.world import World
from .config import ProgramSettings
from .errors import Breakdown
from .run_context import RunContext
from .transcript import RunProblem
from .values import Values
from .world_steps import BUILT_IN_NAMES, TOO_LATE, WorldStep

_WORD = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|[^\s;&|()<>'"]+""")
_FAILURES = (Exception, pytest.fail.Exception)


class RunWorld:
    """The agent keeps the user's home and environment, and gets only what steps have changed."""

    def __init__(self, context: RunContext, world: World, *, hosts_the_agent: bool) -> None:
        self.world = world
        self._context, self._hosts_the_agent = context, hosts_the_agent
        self._configured = context.settings
        self._variables: dict[str, str | None] = {}
        self._remembered: Values = {}
        self._agent_has_started = False
        context.callback(remove, world.root)
        context.callback(world.close)
        own = [str(world.root / "programs"), str(world.bin)]
        path = context.environment.get("PATH", os.defpath)
        context.environment["PATH"] = os.pathsep.join([*own, path])
        self._hand_over()

    @property
    def names(self) -> Values:
        """Each `${name}`, as it is written, with its value."""
        known = [*BUILT_IN_NAMES, *self.world.names]
        return {f"${{{name}}}": str(self.world.value_of(name, None)) for name in known}

    def note_a_turn(self) -> None:
        self._agent_has_started = self.world.has_a_visitor = True

    def share(self, remembered: Values) -> None:
        """World steps write a remembered value as they do any name."""
        for name in self._remembered.keys() - remembered.keys():
            del self.world.names[name]
        self._remembered = dict(remembered)
        self.world.names.update(remembered)

    def act(self, step: WorldStep) -> None:
        before, folder = dict(self.world.env), self.world.cwd
        try:
            step.perform(self.world)
        except _FAILURES as error:
            raise Breakdown(f"failed: {step.call.step.name}", _reason(error)) from None
        after = self.world.env
        changed = {name for name in {*before, *after} if before.get(name) != after.get(name)}
        changed.update(filter(None, [step.variable]))
        if not self._agent_has_started:
            self._variables |= {name: after.get(name) for name in changed}
            self._hand_over()
        elif changed or folder != self.world.cwd:
            raise Breakdown(f"changed a variable or the folder, which {TOO_LATE}")

    def last_problems(self) -> Iterator[RunProblem]:
        """Of the checks that wait for the end, such as that a server foresaw every request."""
        for call, check in self.world.story.last_checks:
            try:
                check()
            except _FAILURES as error:
                message = f"failed at the end: {call.step.name}"
                yield RunProblem(call.step.line_number, "step", message, _reason(error))

    def _hand_over(self) -> None:
        context, settings, expand = self._context, self._configured, self._value_in_config
        for name in self.world.names.keys() - self._remembered.keys():
            context.environment[name] = self.world.names[name]
        for name, setting in settings.environment.items():
            if (expanded := NAME.sub(lambda name: expand(name[0]), str(setting))) != str(setting):
                context.environment[name] = expanded
        for name, value in self._variables.items():
            if value is None:
                context.environment.pop(name, None)
            else:
                context.environment[name] = value
        if self._hosts_the_agent:
            context.folder = self.world.cwd
        # A driver may set a variable of its own, such as TERM, unless the settings have it.
        given = {name: value for name, value in self._variables.items() if value is not None}
        changes: dict[str, object] = {"environment": settings.environment | given}
        if isinstance(settings, ProgramSettings):
            anchor = self._hosts_the_agent
            command = _WORD.sub(self._anchored, settings.command) if anchor else settings.command
            changes["command"] = filled(command, expand)
        context.settings = msgspec.structs.replace(settings, **changes)

    def _value_in_config(self, name: str) -> str:
        """In crewspec.yaml, `${HOME}` is the user's, where the agent is installed."""
        return name if name == "${HOME}" else self.world.expand(name)

    def _anchored(self, word: re.Match[str]) -> str:
        """`python3 bot.py` still means the file beside crewspec.yaml."""
        name = word[0].strip("'\"")
        file = self._context.config_folder / name
        is_a_path = "." in name or os.sep in name  # a bare word may be a program on the PATH
        if is_a_path and os.path.isfile(file) and not os.path.lexists(self.world.cwd / name):
            return shlex.quote(str(file))
        return word[0]


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, AssertionError) and str(error) else repr(error)
