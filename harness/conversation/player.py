"""Playing a script: each run with a fresh session, several side by side if asked."""

import shlex
import threading
import time
import traceback
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from .checks import Finding
from .child_process import PipedChild, plain, tail
from .config import Agent
from .crew_task import CrewTask
from .drivers import CLOSE_SECONDS, Driver, start_driver
from .errors import Breakdown, Interrupted, Mistake
from .repeats import Repeats
from .reporting import describe_problem, harmless
from .run_context import RunContext
from .script import Action, Dispatch, Remember, Say, Script, Shell, Verify
from .seen import Seen
from .transcript import CheckResult, ConversationResult, Event, Run, RunProblem
from .turns import Command, Turn
from .values import RUN_ID, NotRemembered, Values, excerpt, fill

_SOURCES: dict[type, Literal["agent", "command", "set-up"]] = {
    Say: "agent",
    Shell: "command",
    Dispatch: "set-up",
}


def play(
    script: Script, agent: Agent, repeats: Repeats, crew: Sequence[str] = ()
) -> ConversationResult:
    """Runs are always in threads, so that Ctrl-C lands here and never inside a clean-up."""
    interrupted = threading.Event()
    in_play: dict[int, _RunInPlay] = {}

    def play_once(number: int) -> Run:
        started = time.monotonic()
        with RunContext(agent, number, interrupted) as context:
            in_play[number] = _RunInPlay(script, context, crew)
            events = in_play[number].play()
        return Run.of(number, time.monotonic() - started, events)

    with ThreadPoolExecutor(repeats.jobs) as pool:
        try:
            runs, cut_short = repeats.make(pool, play_once)
        except BaseException as error:
            pool.shutdown(wait=False, cancel_futures=True)
            interrupted.set()
            pool.shutdown()
            # No result will be shown, yet the user must hear of data that was left behind.
            failures = [
                f"run {number}: {describe_problem(problem)}"
                for number, run in sorted(in_play.items())
                for problem in run.failed_clean_ups
            ]
            if failures and isinstance(error, KeyboardInterrupt):
                raise KeyboardInterrupt(harmless("; ".join(failures))) from None
            raise
    demands = repeats.demands
    return ConversationResult.of(agent.name, demands.min_passes, runs, demands.repeat, cut_short)


class _RunInPlay:
    def __init__(self, script: Script, context: RunContext, crew: Sequence[str]) -> None:
        self._script, self._context, self._crew = script, context, crew
        self._events: list[Event] = []
        self._remembered = {RUN_ID: context.run_id}
        self._lost: set[str] = set()
        self._driver: Driver | None = None
        self._task: CrewTask | None = None
        self._stopped = False
        self.failed_clean_ups: list[RunProblem] = []

    def play(self) -> list[Event]:
        try:
            for action in self._script.actions:
                if self._context.interrupted.is_set():
                    raise Interrupted
                self._take(action)
        finally:
            try:
                if self._driver:
                    self._driver.close(CLOSE_SECONDS)
            finally:
                self._clean_up()
        return self._events

    def _take(self, action: Action) -> None:
        if isinstance(action, Verify | Remember):
            self._events.append(self._judge(action))
        elif not self._stopped:
            try:
                self._act(action)
            except NotRemembered:  # its `remember` step has failed the run already
                self._stopped = True
            except Breakdown as error:
                self._stopped = True
                source = _SOURCES[type(action)]
                self._events.append(RunProblem(action.line, source, str(error), error.output))

    def _act(self, action: Dispatch | Say | Shell) -> None:
        if isinstance(action, Say):
            self._say(action)
        elif isinstance(action, Shell):
            self._run(action, strict=bool(self._lost))
        else:
            try:
                self._task = CrewTask(self._context, self._crew, action.assignment)
            except (AssertionError, OSError) as error:
                raise Breakdown("did not dispatch the task", str(error)) from None

    def _say(self, action: Say) -> None:
        if action.text is not None:
            said = fill(action.text, self._remembered)
        else:
            assert self._task
            whole = self._context.settings.takes_line_breaks
            said = self._task.prompt if whole else " ".join(self._task.prompt.split())
        # Started no sooner, so that it finds the data that earlier commands have prepared.
        self._driver = self._driver or start_driver(self._context)
        turn, started = Turn(said, line=action.line), time.monotonic()
        self._events.append(turn)
        try:
            self._driver.take(turn)
        except Breakdown:
            self._driver.close(0)
            raise
        finally:
            turn.seconds = round(time.monotonic() - started, 3)

    def _run(self, action: Shell, *, strict: bool, clean_up: bool = False) -> None:
        command = _run_beside_the_agent(
            self._context, action.command, self._remembered, strict=strict
        )
        command.line, command.clean_up = action.line, clean_up
        self._events.append(command)
        if action.must_succeed and command.exit_code:
            message = f"exited with {command.exit_code}: {action.command}"
            raise Breakdown(message, tail(command.output))

    def _clean_up(self) -> None:
        self._context.interrupted = threading.Event()  # these run even after Ctrl-C
        strict = not self._script.names <= self._remembered.keys()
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
                holds, verdict.found = action.check.judge(self._seen(action.last_turn_only))
            verdict.status = "passed" if holds else "failed"
        except NotRemembered as missing:
            verdict.found = str(missing)
        except Mistake as mistake:
            verdict.status, verdict.found = "error", str(mistake)
        except Exception as error:  # a user's own check can raise anything
            place = traceback.extract_tb(error.__traceback__)[-1]
            verdict.status = "error"
            verdict.found = f"{error!r} at {place.filename}:{place.lineno}"
        return verdict

    def _remember(self, action: Remember) -> Finding:
        seen = self._seen(last_turn_only=False)
        self._remembered.pop(action.name, None)  # an older value must not stand in for this one
        self._lost.add(action.name)
        value, looked_at = action.extraction.find(seen)
        if not value:
            return Finding(False, f"nothing to remember in {looked_at or 'an empty value'}")
        self._remembered[action.name] = value
        self._lost.remove(action.name)
        return Finding(True, excerpt(value))

    def _seen(self, last_turn_only: bool) -> Seen:
        turns = [event for event in self._events if isinstance(event, Turn)]
        return Seen(
            turns=turns[-1:] if last_turn_only else turns,
            commands=[event for event in self._events if isinstance(event, Command)],
            remembered=dict(self._remembered),
            folder=self._context.folder,
            reports_calls=self._context.settings.reports_calls,
            task=self._task,
        )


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
