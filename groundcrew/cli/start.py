"""`crew start`"""

import argparse
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from groundcrew.cli import console
from groundcrew.config.model import Config
from groundcrew.dispatch import tick, verdicts
from groundcrew.dispatch.plan import Assignment, Request
from groundcrew.dispatch.repairs import Repair
from groundcrew.dispatch.waits import Cause, Wait
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import count, one_line

MAX_SKIPS_NAMED = 10

_FOR_A_SLOT: tuple[Cause, ...] = ("slots-full", "behind-others")
_REPAIRS: dict[Repair, str] = {
    "finish": "finish completing",
    "adopt": "adopt the agent of",
    "clear": "clear the interrupted dispatch of",
    "note-death": "note the dead agent of",
    "close": "close the finished session of",
}


def run(args: argparse.Namespace) -> int:
    if args.force and not args.task:
        raise CrewError("--force is for one task: `crew start TASK --force`.")
    if args.watch and (args.task or args.dry_run):
        raise CrewError("--watch works the whole backlog, and takes neither a task nor --dry-run.")
    config = console.load_config(logged=not args.dry_run)
    request = Request(named=bool(args.task), force=args.force, agent=args.agent)
    prepare_to_dispatch()
    if args.task:
        return _start_one(config, args.task, request, dry_run=args.dry_run)
    if args.dry_run:
        _show_forecast(tick.forecast(config, request))
    elif args.watch:
        _watch(config, request)
    else:
        result = tick.tick(config, request)
        for launch in result.launches:
            launch.result()
        for line in _waiting(result.skips):
            console.say(line)
        if not (result.launches or result.resumed):
            console.say("Nothing was started.")
    return 0


def prepare_to_dispatch() -> None:
    console.echo.level = "info"
    console.echo.hidden_events = (verdicts.SKIP_EVENT, verdicts.SUMMARY_EVENT)
    _treat_signals_as_ctrl_c()


def show_news() -> Callable[[tick.Tick], None]:
    """Gives what a watcher is to call after each tick."""
    news = _News()
    console.echo.show = news.show
    return news.end_tick


def _start_one(config: Config, task: str, request: Request, *, dry_run: bool) -> int:
    from groundcrew.commands import start

    if dry_run:
        forecast = start.forecast(config, task, request)
        _show_forecast(forecast)
        return 1 if forecast.plan.assignments[0].launch_problem else 0
    return 0 if start.start(config, task, request) else 1


def _watch(config: Config, request: Request) -> None:
    from groundcrew.dispatch.watch import watch

    try:
        watch(config, request, show_news())
    except KeyboardInterrupt:
        console.say("Stopped watching. Agents keep running; see `crew status`.")


class _News:
    """A watcher's output. What each tick says again, such as a source being down, is shown once."""

    def __init__(self) -> None:
        self._earlier: set[str] = set()
        self._current: set[str] = set()
        self._completed: set[str] | None = None  # run ids
        self._was_full = False

    def show(self, level: str, message: str) -> None:
        if message not in self._earlier:
            console.show_log_message(level, f"{time.strftime('%H:%M:%S')} {message}")
        self._current.add(message)

    def end_tick(self, result: tick.Tick) -> None:
        skips = dict(result.skips)
        completed = {record.run_id: record for record in result.records if record.outcome}
        for run_id, record in completed.items():
            if self._completed is not None and run_id not in self._completed:
                self.show("info", f"{record.task_id} is complete: {record.outcome}")
                skips.pop(record.task_id, None)
        held = {task_id: skip for task_id, skip in skips.items() if skip.cause not in _FOR_A_SLOT}
        for line in _waiting(held):
            self.show("info", line)
        queued = len(skips) - len(held)
        if queued and not self._was_full:
            self.show("info", f"every slot is taken, with {count(queued, 'task')} waiting")
        self._completed, self._was_full = set(completed), bool(queued)
        self._earlier, self._current = self._current, set()


def _treat_signals_as_ctrl_c() -> None:
    """So that no hook or source call runs on once its locks are free."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, signal.default_int_handler)


def _show_forecast(forecast: tick.Forecast) -> None:
    lines = [
        *(
            f"Would {_REPAIRS[repair]} {task_id}"
            for task_id, repair in forecast.repairs_due.items()
        ),
        *(f"Would resume {task_id}, which a reboot ended" for task_id in forecast.resumes),
        *forecast.pull_requests,
        *map(_foretold, forecast.plan.assignments),
        *(f"Would reap {task_id}, if it is clean" for task_id in forecast.reaps),
        *(f"Would rebase {task_id}, whose base has moved" for task_id in forecast.rebases),
        *_waiting(forecast.plan.skips),
    ]
    for line in lines or ["There is nothing to do."]:
        console.say(one_line(line))


def _foretold(assignment: Assignment) -> str:
    task = assignment.task
    if assignment.launch_problem:
        return f"Would claim {task.id}, and fail: {assignment.launch_problem}"
    return (
        f"Would start {task.id} with {assignment.profile} in {', '.join(task.repos) or 'no repo'}"
    )


def _waiting(skips: Mapping[str, Wait]) -> Iterator[str]:
    """The first few tasks by name, those that need a person first, and a count of the rest."""
    ordered = sorted(skips.items(), key=lambda entry: entry[1].reason == "slots-full")
    for task_id, skip in ordered[:MAX_SKIPS_NAMED]:
        detail = f" ({skip.detail})" if skip.detail else ""
        yield one_line(f"{task_id} waits: {skip.reason}{detail}")
    for reason, number in Counter(skip.reason for _, skip in ordered[MAX_SKIPS_NAMED:]).items():
        yield f"and {count(number, 'more task')}: {reason}"
