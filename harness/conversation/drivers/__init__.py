"""The ways to talk to an agent, behind one interface."""

from typing import Protocol

from ..config import ClaudeSettings, ReplSettings
from ..run_context import RunContext
from ..turns import Turn
from .claude import Claude
from .codex import Codex
from .repl import Repl

CLOSE_SECONDS = 10


class Driver(Protocol):
    """One fresh session with an agent. Making it and `take` raise `Breakdown`."""

    def take(self, turn: Turn) -> None:
        """Say `turn.said` and fill in the rest, so that a breakdown keeps what came before it."""

    def close(self, grace_seconds: float) -> None: ...


def start_driver(context: RunContext) -> Driver:
    if isinstance(context.settings, ReplSettings):
        return Repl(context, context.settings)
    return Claude(context) if isinstance(context.settings, ClaudeSettings) else Codex(context)
