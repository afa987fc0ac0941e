"""Playing a script against one saved run, in place of an agent. Nothing is started or asked."""

import re
from collections import deque
from dataclasses import dataclass, replace
from typing import TypeGuard

import msgspec

from ..masking import MASK, Secrets
from .actions import Action, Condition, Dispatch, InWorld, Remember, Say, Shell, Verify
from .config import Agent
from .errors import Breakdown
from .one_run import Blamed, RunInPlay
from .run_context import RunContext
from .script import Script
from .seen import Seen
from .transcript import Aside, CheckResult, Decision, Event, Role, Run, RunProblem
from .turns import Command, Turn
from .values import RUN_ID, Values, excerpt

_NOT_SAVED = {"folder": "the agent's files", "world": "the world", "task": "the crew task"}


class Mismatch(BaseException):
    """The script would not have led to the saved run. No check's `except` is to catch it."""


class _CannotJudge(BaseException):
    """The transcript lacks what a check looks at. No check's `except` is to catch it."""


@dataclass(frozen=True)
class Fidelity:
    """How much of what happened a transcript has."""

    has_calls: bool
    is_masked: bool


@dataclass(frozen=True)
class _Saved(Seen):
    def __getattribute__(self, name: str) -> object:
        if name in _NOT_SAVED:
            raise _CannotJudge(f"it looks at {_NOT_SAVED[name]}, which a transcript does not keep")
        if name == "calls" and not self.reports_calls:
            raise _CannotJudge("the agent's calls were not recorded")
        return super().__getattribute__(name)


class _Names(dict[str, str]):
    """A name that was not saved would otherwise stand for itself, or fail a run."""

    of_a_world = False

    def __contains__(self, name: object) -> bool:
        is_known = super().__contains__(name)
        if not is_known and (name == RUN_ID or (self.of_a_world and str(name).startswith("${"))):
            raise _CannotJudge(f"the value of {name} was not saved")
        return is_known


class Replay(RunInPlay):
    """The player's own logic, so that a check means here what it means in a run."""

    def __init__(
        self, script: Script, context: RunContext, saved: Run, fidelity: Fidelity, secrets: Secrets
    ) -> None:
        super().__init__(script, context, crew=())
        self._saved, self._fidelity, self._secrets = saved, fidelity, secrets
        self._remembered = {RUN_ID: saved.names[RUN_ID]} if RUN_ID in saved.names else {}
        self._tape = deque(filter(_is_on_the_tape, saved.events))
        self._asides = [event for event in saved.events if isinstance(event, Aside)]
        #: The labels of the checks that could not be judged.
        self.unjudged: list[str] = []

    def play(self) -> list[Event]:
        for action in self._script.actions:
            self._take(action)
        left = [event for event in self._tape if not isinstance(event, RunProblem)]
        if left and not self._stopped:
            raise Mismatch(f"it goes on with {_quoted(left[0])}, which the feature does not have")
        # Whatever broke the run down did so whichever checks are made.
        known = {event.message for event in self._events if isinstance(event, RunProblem)}
        return self._events + [
            event
            for event in self._saved.events
            if (isinstance(event, Command) and event.clean_up)
            or (isinstance(event, RunProblem) and event.message not in known)
        ]

    def _act(self, action: Action) -> CheckResult | None:
        if isinstance(action, Dispatch | InWorld):  # `Script.set_up` has vouched for these
            return None
        try:
            return super()._act(action)
        except _CannotJudge as why:
            raise Mismatch(f"the turn on line {action.line} cannot be compared: {why}") from None

    def _decide(self, action: Condition) -> None:
        """A world step leaves no event, so only the saved decision says whether it was taken."""
        super()._decide(action)
        governed = [each for each in self._script.actions if each.condition is action]
        if not self._stopped and any(isinstance(each, InWorld) for each in governed):
            then, now = (_decisions(run, action) for run in (self._saved.events, self._events))
            if then[: len(now)] != now:
                raise Mismatch(f"the condition on line {action.line} was decided the other way")

    def _words_of(self, action: Say) -> str:
        if action.text is None:  # crew's prompt, which names that run's own folders
            return next((event.said for event in self._tape if isinstance(event, Turn)), "")
        return super()._words_of(action)

    def _say(self, line: int, said: str) -> None:
        self._advance(Turn(said, line=line))

    def _run(self, action: Shell, *, strict: bool, clean_up: bool = False) -> None:
        command = self._advance(Command(action.command, 0, "", line=action.line))
        assert isinstance(command, Command)
        if action.must_succeed and command.exit_code:
            raise Breakdown(f"exited with {command.exit_code}: {action.command}", command.output)

    def _advance(self, wanted: Turn | Command) -> Turn | Command:
        """Take the next saved event, which has to be this one."""
        self._stop_at_a_problem()
        if not self._tape:
            raise Mismatch(f"it ends before {_quoted(wanted)}")
        saved = self._tape.popleft()
        assert not isinstance(saved, RunProblem)
        words = _words(wanted)
        is_alike = _words(saved) in (words, self._secrets.masked(words))
        if type(saved) is not type(wanted) or not is_alike:
            raise Mismatch(f"it has {_quoted(saved)} where the feature has {_quoted(wanted)}")
        if isinstance(saved, Command):
            self._require_the_same_variables(saved)
        self._events.append(taken := msgspec.structs.replace(saved, line=wanted.line))
        if self._tape and self._tape[0].line == saved.line:
            self._stop_at_a_problem()
        return taken

    def _stop_at_a_problem(self) -> None:
        if self._tape and isinstance(problem := self._tape[0], RunProblem):
            raise Blamed(problem.source, problem.message, problem.output)

    def _require_the_same_variables(self, command: Command) -> None:
        """What it printed may hang on the values that had been remembered by then."""
        position = next(n for n, event in enumerate(self._saved.events) if event is command)
        then, now = _remembered_in(self._saved.events[:position]), _remembered_in(self._events)
        for name in then.keys() | (now.keys() & set(re.findall(r"\w+", command.command))):
            if then.get(name) != now.get(name):
                raise Mismatch(f'{_quoted(command)} ran with another value of "{name}"')

    def _ask(self, line: int, role: Role, agent: Agent, question: str) -> str:
        """A saved answer stands only for the very same question to the same agent."""
        asked = (role, agent.name, question)
        for aside in self._asides:
            if (aside.role, aside.agent, aside.said) == asked:
                self._asides.remove(aside)
                self._events.append(msgspec.structs.replace(aside, line=line))
                return aside.answer
        raise _CannotJudge(f'"{agent.name}" was not asked this, and rescoring calls no model')

    def _judge(self, action: Verify | Remember) -> CheckResult:
        try:
            if self._fidelity.is_masked and not self._stopped and self._shows_a_mask():
                raise _CannotJudge("a secret was masked in it")
            return super()._judge(action)
        except _CannotJudge as why:
            self.unjudged.append(action.label)
            found = f"this cannot be judged from the transcript: {why}"
            return CheckResult(action.line, action.label, "not reached", found)

    def _shows_a_mask(self) -> bool:
        seen = [event for event in self._events if isinstance(event, Turn | Command)]
        return MASK.encode() in msgspec.json.encode([seen, self._saved.names])

    def _values(self) -> Values:
        names = _Names(self._saved.names | self._remembered)
        names.of_a_world = bool(self._script.world_steps)
        if names.of_a_world:
            names.update({f"${{{name}}}": value for name, value in self._remembered.items()})
        return names

    def _seen(self, line: int, last_turn_only: bool = False) -> Seen:
        seen = super()._seen(line, last_turn_only)
        return _Saved(**vars(replace(seen, reports_calls=self._fidelity.has_calls)))


def _is_on_the_tape(event: Event) -> TypeGuard[Turn | Command | RunProblem]:
    if isinstance(event, Command):
        return not event.clean_up
    return isinstance(event, Turn) or (isinstance(event, RunProblem) and event.source != "clean-up")


def _decisions(events: list[Event], condition: Condition) -> list[bool]:
    return [e.met for e in events if isinstance(e, Decision) and e.label == condition.label]


def _remembered_in(events: list[Event]) -> dict[str, str]:
    return {
        match[1]: event.found
        for event in events
        if isinstance(event, CheckResult) and event.status == "passed"
        if (match := re.fullmatch(r'I remember .* as "(\w+)"', event.label))
    }


def _words(event: Turn | Command) -> str:
    return event.said if isinstance(event, Turn) else event.command


def _quoted(event: Turn | Command) -> str:
    return f"the {'turn' if isinstance(event, Turn) else 'command'} {excerpt(_words(event))}"
