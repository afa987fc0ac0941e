"""The ways to talk to an agent, behind one interface."""

from typing import Protocol

from ..config import AcpSettings, ClaudeSettings, CodexSettings, HttpSettings, Price, ReplSettings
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


class _Priced:
    """Works out the cost of each turn whose agent tells only its tokens."""

    def __init__(self, driver: Driver, price: Price) -> None:
        self._driver, self._price = driver, price

    def take(self, turn: Turn) -> None:
        try:
            self._driver.take(turn)
        finally:
            read, written = turn.usage.input_tokens, turn.usage.output_tokens
            if turn.usage.cost_usd is None and read is not None and written is not None:
                cost = (read * self._price.input + written * self._price.output) / 1_000_000
                turn.usage.cost_usd = round(cost, 8)

    def close(self, grace_seconds: float) -> None:
        self._driver.close(grace_seconds)


def start_driver(context: RunContext) -> Driver:
    driver, price = _start(context), context.settings.price
    return _Priced(driver, price) if price else driver


def _start(context: RunContext) -> Driver:
    match context.settings:
        case ReplSettings() as settings:
            return Repl(context, settings)
        case ClaudeSettings() as settings:
            return Claude(context, settings)
        case CodexSettings() as settings:
            return Codex(context, settings)
        case AcpSettings() as settings:
            from .acp import Acp  # slow to import, as is the next

            return Acp(context, settings)
        case HttpSettings() as settings:
            from .chat import Chat

            return Chat(context, settings)
    raise NotImplementedError(context.settings)
