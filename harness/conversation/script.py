"""What a scenario's steps write down. Steps get it as the `conversation` fixture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pytest_bdd.parser import Step

from ..settings import choices
from . import checks
from .checks import Check, Extraction, Subject
from .config import Agent
from .crew_task import Assignment
from .drivers.repl import CONTROL_CHARACTER
from .errors import Mistake
from .seen import NO_CALLS
from .values import NAME, RUN_ID, placeholders


@dataclass
class Dispatch:
    line: int
    assignment: Assignment


@dataclass
class Say:
    line: int
    text: str | None  # None for the prompt that crew wrote


@dataclass
class Shell:
    line: int
    command: str
    must_succeed: bool = True


@dataclass
class Verify:
    line: int
    label: str
    check: Check
    last_turn_only: bool


@dataclass
class Remember:
    line: int
    label: str
    name: str
    extraction: Extraction


Action = Dispatch | Say | Shell | Verify | Remember

#: Finds an agent by name, or the one under test for None. It may not know the latter yet.
AgentFinder = Callable[[str | None], Agent | None]

_NEEDS_FIRST: dict[Subject, tuple[type, str]] = {
    "calls": (Say, 'a turn, such as: When I say "Hello"'),
    "answer": (Say, 'a turn, such as: When I say "Hello"'),
    "shell output": (Shell, 'a command, such as: When I run "ls" beside the agent'),
    "task": (Dispatch, 'a task, such as: Given a crew task "Add notes" in "alpha":'),
}


class Script:
    """Runs nothing. Each method raises `Mistake` for what could only go wrong later."""

    users_own = staticmethod(checks.users_own)  # for `crewspec.steps.check`, which imports no pack

    def __init__(self, find_agent: AgentFinder) -> None:
        self.agent: Agent | None = None
        self.begun = False
        self.actions: list[Action] = []
        self.clean_ups: list[Shell] = []
        self.names = {RUN_ID}
        self._find_agent = find_agent
        self._line, self._text, self._doc = 0, "", ""

    def at(self, step: Step) -> None:
        """Whatever is written next comes from this step."""
        self._line, self._text, self._doc = step.line_number, step.name, step.docstring or ""

    def talk_to(self, name: str | None) -> None:
        if self.begun:
            raise Mistake("a scenario holds one conversation; put this one in another scenario")
        self.begun = True
        self.agent = self._find_agent(name)

    def dispatch(self, title: str, text: str, repos: Sequence[str], others: Sequence[str]) -> None:
        if self.has(Dispatch) or self.has(Say):
            raise Mistake("a conversation has one crew task, which comes before its first turn")
        self._add(Dispatch(self._line, Assignment(title, text, repos, others)))

    def say(self, text: str) -> None:
        if not text.strip():
            raise Mistake("there is nothing to say")
        agent = self.agent
        if agent and not agent.settings.takes_line_breaks and CONTROL_CHARACTER.search(text):
            raise Mistake(
                f'"{agent.name}" is a REPL, which would take a line break as the end of the turn, '
                "and a tab as a key; write the turn on one line"
            )
        self._know_placeholders(text)
        self._add(Say(self._line, text))

    def give_prompt(self) -> None:
        self._require("task")
        self._add(Say(self._line, None))

    def run(self, command: str) -> None:
        self._add(self._shell(command))

    def clean_up(self, command: str) -> None:
        self.clean_ups.append(self._shell(command))

    def expect(self, check: Check, label: str | None = None, last_turn: bool = False) -> None:
        self._require(check.subject)
        self._know_placeholders(f"{self._text}\n{self._doc}")
        wording = " ".join([self._text, *self._doc.split()])
        self._add(Verify(self._line, label or wording, check, last_turn))

    def expect_exit_code(self, code: int, label: str | None = None) -> None:
        self.expect(checks.exit_code(code), label)
        commands = [action for action in self.actions if isinstance(action, Shell)]
        commands[-1].must_succeed = False

    def remember(self, name: str, extraction: Extraction) -> None:
        if not NAME.fullmatch(name) or name == RUN_ID:
            raise Mistake(f'"{name}" cannot be a name; use small letters, digits and _')
        self._require(extraction.subject)
        self._know_placeholders(self._text)
        self._add(Remember(self._line, self._text, name, extraction))
        self.names.add(name)

    def has(self, kind: type) -> bool:
        return any(isinstance(action, kind) for action in self.actions)

    def finish(self) -> None:
        """Judge the whole."""
        if not self.has(Say):
            raise Mistake('this conversation has no turn; add one, such as: When I say "Hello"')
        if not self.has(Verify):
            raise Mistake("this conversation has no check; add one, such as: Then no call failed")
        for shell in [*self.actions, *self.clean_ups]:
            if isinstance(shell, Shell):
                for name in self.names.intersection(placeholders(shell.command)):
                    problem = f'in a command, a remembered value is a variable: write "${name}"'
                    raise Mistake(problem, shell.line)

    def _add(self, action: Action) -> None:
        self._require_beginning()
        self.actions.append(action)

    def _require_beginning(self) -> None:
        if not self.begun:
            raise Mistake('this step needs an earlier one: Given a conversation with "NAME"')

    def _require(self, subject: Subject) -> None:
        self._require_beginning()
        kind, what = _NEEDS_FIRST[subject]
        if not self.has(kind):
            raise Mistake(f"this step must come after {what}")
        if subject == "calls" and self.agent and not self.agent.settings.reports_calls:
            raise Mistake(NO_CALLS)

    def _shell(self, command: str) -> Shell:
        self._require_beginning()
        if not command.strip():
            raise Mistake("the command is empty")
        return Shell(self._line, command)

    def _know_placeholders(self, text: str) -> None:
        for name in placeholders(text):
            if name not in self.names:
                raise Mistake(
                    f'no earlier step remembers "{name}"; {choices(name, self.names)} '
                    f"(for the braces themselves, write \\{{{{{name}}}}})"
                )
