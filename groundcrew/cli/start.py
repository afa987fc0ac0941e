"""`crew start`"""

import argparse
import signal
import time
from collections import Counter
from collections.abc import Iterator, Mapping

from groundcrew.cli import console
from groundcrew.config.model import Config
from groundcrew.dispatch import tick, verdicts
from groundcrew.dispatch.plan import Request, Skip
from groundcrew.errors import CrewError
from groundcrew.text import count, one_line

MAX_SKIPS_NAMED = 10

_REPAIRS = {
    "finish": "finish completing",
    "adopt": "adopt the agent of",
    "clear": "clear the interrupted dispatch of",
    "mourn": "note the dead agent of",
    "close": "close the finished session of",
}


def run(args: argparse.Namespace) -> int:
    if args.force and not args.task:
        raise CrewError("--force is for one task: `crew start TASK --force`.")
    if args.watch and (args.task or args.dry_run):
        raise CrewError("--watch works the whole backlog, and takes neither a task nor --dry-run.")
    config = console.load_config(logged=not args.dry_run)
    request = Request(named=bool(args.task), force=args.force, agent=args.agent)
    console.echo.level, console.echo.hidden_events = "info", (verdicts.SKIP_EVENT,)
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
        if not result.launches:
            console.say("Nothing was started.")
    return 0


def _start_one(config: Config, task: str, request: Request, *, dry_run: bool) -> int:
    from groundcrew.dispatch import start

    if dry_run:
        _show_forecast(start.forecast(config, task, request))
        return 0
    return 0 if start.start(config, task, request) else 1


def _watch(config: Config, request: Request) -> None:
    from groundcrew.dispatch.watch import watch

    earlier: set[str] = set()
    current: set[str] = set()

    def show_news(level: str, message: str) -> None:
        """What each tick says again, such as a source being down, is shown once."""
        if message not in earlier:
            console.show_log_message(level, f"{time.strftime('%H:%M:%S')} {message}")
        current.add(message)

    def end_tick(result: tick.Tick) -> None:
        nonlocal earlier, current
        for line in _waiting(result.skips):
            show_news("info", line)
        earlier, current = current, set()

    console.echo.show = show_news
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, signal.default_int_handler)
    try:
        watch(config, request, end_tick)
    except KeyboardInterrupt:
        console.say("Stopped watching. Agents keep running; see `crew status`.")


def _show_forecast(forecast: tick.Forecast) -> None:
    lines = [
        *(f"Would {_REPAIRS[repair]} {task_id}" for task_id, repair in forecast.repairs.items()),
        *(
            f"Would start {it.task.id} with {it.profile} in {', '.join(it.task.repos) or 'no repo'}"
            for it in forecast.plan.assignments
        ),
        *(f"Would reap {task_id}, if it is clean" for task_id in forecast.reaps),
        *_waiting(forecast.plan.skips),
    ]
    for line in lines or ["There is nothing to do."]:
        console.say(one_line(line))


def _waiting(skips: Mapping[str, Skip]) -> Iterator[str]:
    """The first few tasks by name, those that need a person first, and a count of the rest."""
    ordered = sorted(skips.items(), key=lambda entry: entry[1].reason == "slots-full")
    for task_id, skip in ordered[:MAX_SKIPS_NAMED]:
        yield one_line(f"{task_id} waits: {skip.reason}{f' ({skip.detail})' * bool(skip.detail)}")
    for reason, number in Counter(skip.reason for _, skip in ordered[MAX_SKIPS_NAMED:]).items():
        yield f"and {count(number, 'more task')}: {reason}"
