"""What a scenario's steps write down. Steps get it as the `conversation` fixture."""

from collections.abc import Callable, Sequence

from pytest_bdd.parser import Step

from ..settings import choices
from ..world.world import World
from . import checks, judging
from .actions import Action, Condition, Dispatch, InWorld, Remember, Say, Shell, Simulate, Verify
from .checks import Check, Extraction, Subject
from .conditions import Reach
from .config import JUDGE, Agent
from .crew_task import Assignment
from .drivers.repl import CONTROL_CHARACTER
from .errors import Mistake
from .seen import NO_CALLS, Seen
from .transcript import MODEL_LABELLED
from .values import NAME, RUN_ID, placeholders, world_names
from .world_steps import WorldStep, may_give

#: Finds an agent by name, or the one under test for None. It may not know the latter yet.
AgentFinder = Callable[[str | None], Agent | None]

#: Adds to a script the check that a sentence inside a step means, given its doc string.
CheckWriter = Callable[["Script", Step, str, str | None], None]

MOST_SIMULATED_TURNS = 100
_TURNS = (Say, Simulate)
_NEEDS_FIRST: dict[Subject, tuple[tuple[type[Action], ...], str]] = {
    "calls": (_TURNS, 'a turn, such as: When I say "Hello"'),
    "answer": (_TURNS, 'a turn, such as: When I say "Hello"'),
    "shell output": ((Shell,), 'a command, such as: When I run "ls" beside the agent'),
    "task": ((Dispatch,), 'a task, such as: Given a crew task "Add notes" in "alpha":'),
}


class Script:
    """Runs nothing. Each method raises `Mistake` for what could only go wrong later."""

    # For `crewspec.steps.check` and `turn`, which import no pack.
    users_own = staticmethod(checks.users_own)
    users_words = staticmethod(checks.users_words)

    def __init__(self, find_agent: AgentFinder, write_check: CheckWriter) -> None:
        self.agent: Agent | None = None
        self.begun = False
        self.actions: list[Action] = []
        self.clean_ups: list[Shell] = []
        self.world_steps: list[WorldStep] = []
        #: Makes a fresh world for a run. Whoever plays a script that has world steps sets it.
        self.open_world: Callable[[], World] | None = None
        self.names = {RUN_ID}
        self._find_agent, self._write_check = find_agent, write_check
        self._step = Step("", "given", 0, 0, "")
        self._line, self._text, self._doc = 0, "", ""
        self._reach: Reach | None = None

    @property
    def needs_the_worlds_folder(self) -> bool:
        return any(step.may_use_files for step in self.world_steps)

    @property
    def set_up(self) -> list[str]:
        """The steps that shape a run and leave no event in it, each after its place in it."""
        found: list[str] = []
        remembering: list[str] = []  # a later world step may use the value
        place = 0
        for action in self.actions:
            place += isinstance(action, Say | Simulate | Shell)
            if isinstance(action, Remember):
                remembering.append(action.label)
            elif isinstance(action, InWorld):
                step = action.step.call.step
                condition = action.condition.label if action.condition else ""
                rows = map(str, step.datatable.raw()) if step.datatable else []
                parts = [*remembering, condition, step.name, step.docstring, *rows]
                found.append(f"{place}: " + "\n".join(filter(None, parts)))
            elif isinstance(action, Dispatch):
                found.append(f"{place}: {action.assignment}")
        return found

    @property
    def _condition(self) -> Condition | None:
        return self._reach.condition if self._reach else None

    def at(self, step: Step) -> None:
        """Whatever is written next comes from this step."""
        self._step = step
        self._line, self._text, self._doc = step.line_number, step.name, step.docstring or ""
        if self._reach and not self._reach.takes_in(step):
            self._reach = None

    def talk_to(self, name: str | None) -> None:
        if self.begun:
            raise Mistake("a scenario holds one conversation; put this one in another scenario")
        self.begun = True
        self.agent = self._find_agent(name)

    def dispatch(self, title: str, text: str, repos: Sequence[str], others: Sequence[str]) -> None:
        if self.has(Dispatch, *_TURNS) or self._condition:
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

    def say_what_comes_of(self, words: Callable[[Seen], str]) -> None:
        self._require("answer")
        self._know_placeholders(f"{self._text}\n{self._doc}")
        self._add(Say(self._line, words))

    def simulate(self, name: str, person: str, most_turns: int, until: str | None) -> None:
        if not person.strip():
            raise Mistake("describe the person who is to be played")
        if not 1 <= most_turns <= MOST_SIMULATED_TURNS:
            raise Mistake(f"a simulated user takes from 1 to {MOST_SIMULATED_TURNS} turns")
        self._know_placeholders(person)
        action = Simulate(self._line, self._other_agent(name), person, most_turns, None)
        self._add(action)
        if until is not None:
            action.until = self._inner_check(until, None)
            action.until.label = f"until {action.until.label}"

    def only_if(self, check: str, docstring: str | None, steps: int, *, wanted: bool) -> None:
        if self._condition:
            raise Mistake("a condition cannot be one of the steps that another condition governs")
        if steps < 1:
            raise Mistake("a condition governs one step or more")
        step = self._step
        test = self._inner_check(check, docstring)
        label = f"{'only if' if wanted else 'unless'} {test.label}"
        condition = Condition(self._line, label, test, wanted)
        self._add(condition)
        self._reach = Reach(condition, step, steps)

    def in_world(self, step: WorldStep) -> None:
        """These alone may come before the conversation opens."""
        for name in self.names.intersection(placeholders(step.call.text)):
            raise Mistake(f'in this step, a remembered value is a name: write "${{{name}}}"')
        step.refuse_if_lost_on_the_agent(self.world_steps, has_started=self.has(*_TURNS))
        self.world_steps.append(step)
        action = (
            Verify(self._line, self._wording(), step.as_check(), False)
            if step.call.is_check
            else InWorld(self._line, step)
        )
        action.condition = self._condition
        self.actions.append(action)

    def give_prompt(self) -> None:
        self._require("task")
        self._add(Say(self._line, None))

    def run(self, command: str) -> None:
        self._add(self._shell(command))

    def clean_up(self, command: str) -> None:
        if self._condition:
            raise Mistake("a clean-up command always runs, so it cannot depend on a condition")
        self.clean_ups.append(self._shell(command))

    def expect(self, check: Check, label: str | None = None, last_turn: bool = False) -> None:
        self._require(check.subject)
        self._know_placeholders(f"{self._text}\n{self._doc}")
        mark = f" ({MODEL_LABELLED})" if check.by_model else ""
        self._add(Verify(self._line, (label or self._wording()) + mark, check, last_turn))

    def expect_agreement(
        self, judge: str | None, claim: str, label: str | None, last_turn: bool
    ) -> None:
        agent = self._other_agent(JUDGE if judge is None else judge)
        self.expect(judging.agrees(agent, claim), label, last_turn)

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

    def has(self, *kinds: type[Action]) -> bool:
        return any(isinstance(action, kinds) for action in self.actions)

    def finish(self) -> None:
        """Judge the whole."""
        if self._reach and not self._reach.is_filled:
            problem = "too few steps follow this condition"
            raise Mistake(problem, self._reach.condition.line)
        if not self.has(*_TURNS):
            raise Mistake('this conversation has no turn; add one, such as: When I say "Hello"')
        if not (made := self._checks_of_the_agent()):
            raise Mistake("this conversation has no check; add one, such as: Then no call failed")
        if all(action.condition for action in made):
            raise Mistake(
                "every check here depends on a condition, so a run could pass with nothing "
                "checked; add one that is always made"
            )
        if not any(isinstance(each, _TURNS) and not each.condition for each in self.actions):
            raise Mistake("every turn here depends on a condition; add one that is always taken")
        if self.has(Dispatch) and self.needs_the_worlds_folder:
            raise Mistake(
                "the agent works in the crew task's workspace, where steps on the world's files "
                "do not reach; run a command beside the agent instead"
            )
        for shell in [*self.actions, *self.clean_ups]:
            if isinstance(shell, Shell):
                for name in self.names.intersection(placeholders(shell.command)):
                    problem = f'in a command, a remembered value is a variable: write "${name}"'
                    raise Mistake(problem, shell.line)

    def _checks_of_the_agent(self) -> list[Action]:
        """A check of the world says nothing of the agent before its first turn."""
        found: list[Action] = []
        has_spoken = False
        for action in self.actions:
            has_spoken = has_spoken or isinstance(action, _TURNS)
            check = action.until if isinstance(action, Simulate) else action
            if isinstance(check, Verify) and (has_spoken or check.check.subject != "world"):
                found.append(check)
        return found

    def _inner_check(self, sentence: str, docstring: str | None) -> Verify:
        count = len(self.actions)
        self._write_check(self, self._step, sentence, docstring)
        match self.actions[count:]:
            case [Verify() as check]:
                self.actions.pop()
                return check
        raise Mistake(f'"{sentence}" must be a single check')

    def _other_agent(self, name: str) -> Agent:
        if not name:
            raise Mistake("name an agent of crewspec.yaml between the quotes")
        agent = self._find_agent(name)
        assert agent
        return agent

    def _wording(self) -> str:
        return " ".join([self._text, *self._doc.split()])

    def _add(self, action: Action) -> None:
        self._require_beginning()
        action.condition = self._condition
        self.actions.append(action)

    def _require_beginning(self) -> None:
        if not self.begun:
            raise Mistake('this step needs an earlier one: Given a conversation with "NAME"')

    def _require(self, subject: Subject) -> None:
        self._require_beginning()
        kinds, what = _NEEDS_FIRST[subject]
        earlier = [action for action in self.actions if isinstance(action, kinds)]
        if not earlier:
            raise Mistake(f"this step must come after {what}")
        # Any turn gives calls and an answer to look at, but only the latest command is meant.
        meant = earlier[-1:] if subject == "shell output" else earlier
        if not any(action.condition in (None, self._condition) for action in meant):
            raise Mistake("this looks at a step that may be skipped; put both under one condition")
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
        for written in world_names(text):
            name = written[2:-1]
            if name in self.names and not self.world_steps:
                raise Mistake(f'here a remembered value is "{{{{{name}}}}}", and not {written}')
            if not (name in self.names or may_give(self.world_steps, name)):
                raise Mistake(
                    f"no earlier step gives {written} a value "
                    f"(for those very characters, write \\{written})"
                )
