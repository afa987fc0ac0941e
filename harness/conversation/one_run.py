"""Playing a script once: its actions in order, and then its clean-up."""

import shlex
import threading
import time
import traceback
from collections.abc import Sequence
from functools import partial

import msgspec

from ..world.shell_syntax import filled
from . import asides, simulated_user
from .actions import Action, Condition, Dispatch, InWorld, Remember, Say, Shell, Simulate, Verify
from .checks import Finding
from .child_process import PipedChild, plain, tail
from .config import Agent
from .crew_task import CrewTask
from .drivers import CLOSE_SECONDS, Driver, start_driver
from .errors import Breakdown, Interrupted, Mistake
from .run_context import RunContext
from .run_world import RunWorld
from .script import Script
from .seen import Seen
from .transcript import Aside, CheckResult, Decision, Event, Role, RunProblem, Source
from .turns import Command, Turn
from .values import RUN_ID, NotRemembered, Values, excerpt, fill

_SOURCES: dict[type, Source] = {
    Say: "agent",
    Simulate: "agent",
    Shell: "command",
    Dispatch: "set-up",
    Verify: "judge",
}


class RunInPlay:
    def __init__(self, script: Script, context: RunContext, crew: Sequence[str]) -> None:
        self._script, self._context, self._crew = script, context, crew
        self._events: list[Event] = []
        self._remembered = {RUN_ID: context.run_id}
        self._lost: set[str] = set()
        self._unmet: set[Condition] = set()
        self._driver: Driver | None = None
        self._task: CrewTask | None = None
        self._world: RunWorld | None = None
        self._stopped = False
        self._meanings: dict[str, set[str]] = {}
        self.failed_clean_ups: list[RunProblem] = []

    def play(self) -> list[Event]:
        if self._script.world_steps:
            assert self._script.open_world
            hosts = self._script.needs_the_worlds_folder
            self._world = RunWorld(self._context, self._script.open_world(), hosts_the_agent=hosts)
        try:
            for action in self._script.actions:
                if self._context.interrupted.is_set():
                    raise Interrupted
                self._take(action)
        finally:
            try:
                if self._driver:
                    self._driver.close(CLOSE_SECONDS)
                if self._world:
                    self._events += self._world.last_problems()
            finally:
                self._clean_up()
        return self._events

    @property
    def names(self) -> dict[str, str]:
        """For rescoring: `run_id`, and the world's names that had one value, which the run shows.

        A value that it does not show may be a secret that nobody has named.
        """
        shown = msgspec.json.encode(self._events).decode()
        steady = {name: min(had) for name, had in self._meanings.items() if len(had) == 1}
        found = {name: value for name, value in steady.items() if value in shown}
        return {RUN_ID: self._context.run_id, **found}

    def _take(self, action: Action) -> None:
        if self._world:
            self._world.share(self._remembered)
        if action.condition in self._unmet:
            self._skip(action)
        elif isinstance(action, Verify | Remember):
            self._events.append(self._judge(action))
        else:
            self._attempt(action)

    def _skip(self, action: Action) -> None:
        judged = action.until if isinstance(action, Simulate) else action
        if isinstance(judged, Verify | Remember):
            self._events.append(CheckResult(judged.line, judged.label, "skipped"))
        if isinstance(action, Remember) and action.name not in self._remembered:
            self._lost.add(action.name)

    def _attempt(self, action: Action) -> None:
        verdict = None
        try:
            verdict = None if self._stopped else self._act(action)
        except NotRemembered as missing:
            self._stopped = True
            # A `remember` that found nothing has failed the run already; a skipped one has not.
            if not any(getattr(event, "status", "") == "failed" for event in self._events):
                self._events.append(RunProblem(action.line, "step", f"cannot go on: {missing}"))
        except Breakdown as error:
            self._break_down(action, error)
        if isinstance(action, Simulate) and action.until:
            self._events.append(verdict or self._judge(action.until))

    def _break_down(self, action: Action, error: Breakdown) -> None:
        self._stopped = True
        source = error.source if isinstance(error, Blamed) else _SOURCES.get(type(action), "step")
        self._events.append(RunProblem(action.line, source, str(error), error.output))

    def _act(self, action: Action) -> CheckResult | None:
        match action:
            case Say():
                self._say(action.line, self._words_of(action))
            case Simulate():
                return self._simulate(action)
            case Shell():
                self._run(action, strict=bool(self._lost))
            case InWorld():
                assert self._world
                self._world.act(action.step)
            case Condition():
                self._decide(action)
            case Dispatch():
                try:
                    self._task = CrewTask(self._context, self._crew, action.assignment)
                except (AssertionError, OSError) as error:
                    raise Breakdown("did not dispatch the task", str(error)) from None
        return None

    def _words_of(self, action: Say) -> str:
        if isinstance(action.text, str):
            return fill(action.text, self._values())
        if action.text is None:
            assert self._task
            return self._typeable(self._task.prompt)
        try:
            return self._typeable(action.text(self._seen(action.line)))
        except Exception as error:  # a user's own function can raise anything
            raise Blamed("step", "gave nothing to say", _explained(error)) from None

    def _typeable(self, text: str) -> str:
        return text if self._context.settings.takes_line_breaks else " ".join(text.split())

    def _say(self, line: int, said: str) -> None:
        # Started no sooner, so that it finds the data that earlier steps have prepared.
        self._driver = self._driver or start_driver(self._context)
        if self._world:
            self._world.note_a_turn()
        turn, started = Turn(said, line=line), time.monotonic()
        self._events.append(turn)
        try:
            self._driver.take(turn)
        except Breakdown:
            self._driver.close(0)
            raise
        finally:
            turn.seconds = round(time.monotonic() - started, 3)

    def _simulate(self, action: Simulate) -> CheckResult | None:
        """Returns how `until` fared after the last turn."""
        verdict = None
        for _ in range(action.most_turns):
            seen = self._seen(action.line)
            try:
                words = simulated_user.next_words(seen, action.actor, action.person)
            except Breakdown as error:
                raise Blamed("user", str(error), error.output) from None
            self._say(action.line, self._typeable(words))
            verdict = self._judge(action.until) if action.until else None
            if verdict and verdict.status != "failed":
                break
        return verdict

    def _decide(self, action: Condition) -> None:
        verdict = self._judge(action.test)
        if verdict.status in ("passed", "failed"):
            is_met = (verdict.status == "passed") == action.wanted
            found, by_model = verdict.found, verdict.model_labelled
            self._events.append(Decision(action.line, action.label, is_met, found, by_model))
            if not is_met:
                self._unmet.add(action)
        elif not self._stopped:  # not knowing is no reason to leave out a check
            raise Breakdown(f"could not be decided: {action.label}", verdict.found)

    def _ask(self, line: int, role: Role, agent: Agent, question: str) -> str:
        aside = Aside(line, role, agent.name, question)
        self._events.append(aside)
        asides.ask(self._context, agent, aside)
        return aside.answer

    def _run(self, action: Shell, *, strict: bool, clean_up: bool = False) -> None:
        text = filled(action.command, self._world.world.expand) if self._world else action.command
        command = _run_beside_the_agent(self._context, text, self._remembered, strict=strict)
        command.command, command.line, command.clean_up = action.command, action.line, clean_up
        self._events.append(command)
        if action.must_succeed and command.exit_code:
            message = f"exited with {command.exit_code}: {action.command}"
            raise Breakdown(message, tail(command.output))

    def _clean_up(self) -> None:
        self._context.interrupted = threading.Event()  # these run even after Ctrl-C
        strict = self._stopped and bool(self._world)  # a step may not have given its name
        strict = strict or not self._script.names <= self._remembered.keys()
        if self._world:
            self._world.share(self._remembered)
        for action in self._script.clean_ups:
            try:
                self._run(action, strict=strict, clean_up=True)
            except Breakdown as error:
                problem = RunProblem(action.line, "clean-up", str(error), error.output)
                self._events.append(problem)
                self.failed_clean_ups.append(problem)

    def _judge(self, action: Verify | Remember) -> CheckResult:
        verdict = CheckResult(action.line, action.label, "not reached")
        if self._stopped:
            return verdict
        try:
            if isinstance(action, Remember):
                holds, verdict.found = self._remember(action)
            else:
                seen = self._seen(action.line, action.last_turn_only)
                holds, verdict.found = action.check.judge(seen)
                verdict.model_labelled = action.check.by_model
            verdict.status = "passed" if holds else "failed"
        except NotRemembered as missing:
            verdict.found = str(missing)
        except Breakdown as error:
            self._break_down(action, error)
        except Interrupted:
            raise
        except Exception as error:  # a user's own check can raise anything
            verdict.status, verdict.found = "error", _explained(error)
        return verdict

    def _remember(self, action: Remember) -> Finding:
        seen = self._seen(action.line)
        self._remembered.pop(action.name, None)  # an older value must not stand in for this one
        self._lost.add(action.name)
        value, looked_at = action.extraction.find(seen)
        if not value:
            return Finding(False, f"nothing to remember in {looked_at or 'an empty value'}")
        self._remembered[action.name] = value
        self._lost.remove(action.name)
        return Finding(True, excerpt(value))

    def _values(self) -> Values:
        names = self._world.names if self._world else {}
        for name, value in names.items():
            if name.strip("${}") not in self._script.names:
                self._meanings.setdefault(name, set()).add(value)
        return {**names, **self._remembered}

    def _seen(self, line: int, last_turn_only: bool = False) -> Seen:
        turns = [event for event in self._events if isinstance(event, Turn)]
        return Seen(
            turns=turns[-1:] if last_turn_only else turns,
            commands=[event for event in self._events if isinstance(event, Command)],
            remembered=self._values(),
            folder=self._context.folder,
            reports_calls=self._context.settings.reports_calls,
            task=self._task,
            world=self._world.world if self._world else None,
            ask=partial(self._ask, line),
        )


class Blamed(Breakdown):
    """One during a turn that is not the agent's fault."""

    def __init__(self, source: Source, message: str, output: str) -> None:
        super().__init__(message, output)
        self.source = source


def _explained(error: Exception) -> str:
    if isinstance(error, Mistake):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} at {place.filename}:{place.lineno}"


def _run_beside_the_agent(
    context: RunContext, command: str, remembered: Values, *, strict: bool
) -> Command:
    """Remembered values come from the agent, so they are variables and never part of the code.

    `strict` is for when one is missing: `rm -r "data/$name"` must then fail, not empty `data`.
    """
    lines = [f"export {name}={shlex.quote(value)}" for name, value in remembered.items()]
    if strict:
        lines.append("set -u")
    script = "; ".join([*lines, command])
    started = time.monotonic()
    child = PipedChild(context, context.settings.shell, [script], merge_errors=True)
    child.end_input()
    try:
        output = "".join(child.output(context.settings.timeout, "its end"))
    except BaseException:
        child.stop()
        raise
    # It is not stopped here: a server that it left in the background lives as long as the run.
    seconds = round(time.monotonic() - started, 3)
    return Command(command, child.exit_code() or 0, plain(output), seconds)
