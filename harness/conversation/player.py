"""Playing a script: each run with a fresh session, several side by side if asked."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from .config import Agent
from .one_run import RunInPlay
from .repeats import Repeats
from .reporting import describe_problem, harmless
from .run_context import RunContext
from .script import Script
from .transcript import ConversationResult, Run


def play(
    script: Script, agent: Agent, repeats: Repeats, crew: Sequence[str] = ()
) -> ConversationResult:
    """Runs are always in threads, so that Ctrl-C lands here and never inside a clean-up."""
    interrupted = threading.Event()
    in_play: dict[int, RunInPlay] = {}

    def play_once(number: int) -> Run:
        started = time.monotonic()
        with RunContext(agent, number, interrupted) as context:
            in_play[number] = RunInPlay(script, context, crew)
            events = in_play[number].play()
        run = Run.of(number, time.monotonic() - started, events)
        run.names = in_play[number].names
        return run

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
    result = ConversationResult.of(agent.name, demands.min_passes, runs, demands.repeat, cut_short)
    result.set_up, result.has_calls = script.set_up, agent.settings.reports_calls
    return result
