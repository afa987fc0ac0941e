"""The options for conversations, and the budget that some of them make."""

import argparse
import math
from typing import Any

import pytest

from .budget import BorrowedBudget, Budget
from .errors import Mistake
from .tags import parse_count

BUDGET = pytest.StashKey[Budget | BorrowedBudget | None]()
_SENT = "crewspec_budget"


def _count(text: str) -> int:
    try:
        return parse_count(text, "it")
    except Mistake as mistake:
        raise argparse.ArgumentTypeError(f"{mistake}, not {text!r}") from None


def _amount(text: str) -> float:
    try:
        amount = float(text)
    except ValueError:
        amount = 0
    if not 0 < amount < math.inf:
        raise argparse.ArgumentTypeError(f"it needs a plain number above 0, not {text!r}")
    return amount


def _tokens(text: str) -> int:
    return math.ceil(_amount(text))


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("crewspec").addoption
    add("--agent", metavar="NAME", help='"the agent under test" of a conversation, by its name')
    add("--repeat", metavar="N", type=_count, help="runs of each conversation, instead of @repeat")
    add("--jobs", metavar="N", type=_count, default=1, help="runs of a conversation side by side")
    add("--all-runs", action="store_true", help="go on when a conversation's verdict is settled")
    add("--max-cost", metavar="USD", type=_amount, help="for all conversations together")
    add("--max-tokens", metavar="N", type=_tokens, help="for all conversations together")
    add("--max-seconds", metavar="N", type=_amount, help="after which no conversation's run starts")
    add("--rescore", action="store_true", help="judge saved transcripts, and start no agent")
    add("--from", metavar="PLACE", dest="saved_in", help="where --rescore finds transcripts")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("saved_in") and not config.getoption("rescore"):
        raise pytest.UsageError("--from is for `crewspec rescore`; this would run the agents")
    if config.getoption("repeat") and config.getoption("rescore"):
        raise pytest.UsageError("rescoring judges the runs that were saved; leave out --repeat")
    cost, tokens, seconds = map(config.getoption, ("max_cost", "max_tokens", "max_seconds"))
    if channel := getattr(config, "workerinput", {}).get(_SENT):
        config.stash[BUDGET] = BorrowedBudget(channel)
    else:
        config.stash[BUDGET] = Budget(cost, tokens, seconds) if cost or tokens or seconds else None


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    if isinstance(budget := node.config.stash[BUDGET], Budget):
        channel = node.workerinput[_SENT] = node.gateway.newchannel()
        budget.serve(channel)
