"""Asking another agent one question about the conversation: a judge, or a simulated user."""

import time

from .config import Agent
from .drivers import CLOSE_SECONDS, start_driver
from .run_context import RunContext
from .transcript import Aside
from .turns import Turn


def ask(context: RunContext, agent: Agent, aside: Aside) -> None:
    """Fill in its answer. The session is a fresh one, and has nothing of the run's world."""
    turn, started = Turn(aside.said), time.monotonic()
    try:
        with RunContext(agent, context.number, context.interrupted) as own:
            driver = start_driver(own)
            grace_seconds = 0
            try:
                driver.take(turn)
                grace_seconds = CLOSE_SECONDS
            finally:
                driver.close(grace_seconds)
    finally:
        aside.answer, aside.usage = turn.answer, turn.usage
        aside.seconds = round(time.monotonic() - started, 3)
