"""Conversations: checks on seconds, tokens and cost"""

from .._check import built_in
from . import checks, spending

SCOPE = "{scope:the conversation|the last turn|every turn}"


@built_in(SCOPE + " took at most {limit:f} second[s]", example="every turn took at most 30 seconds")
def seconds(scope: spending.Scope, limit: float) -> checks.Check:
    """`the conversation` is the agent's turns so far, added up."""
    return spending.at_most(scope, "seconds", limit)


@built_in(
    SCOPE + " used at most {limit:d} {kind:tokens|input tokens|output tokens}",
    example="the conversation used at most 5000 tokens",
)
def tokens(scope: spending.Scope, limit: int, kind: str) -> checks.Check:
    """It is an error if the agent did not report them for one of those turns."""
    return spending.at_most(scope, kind, limit)


@built_in(SCOPE + " cost at most ${limit:f}", example="the conversation cost at most $0.05")
def cost(scope: spending.Scope, limit: float) -> checks.Check:
    """In US dollars. It is an error if the cost of one of those turns is not known."""
    return spending.at_most(scope, "cost", limit)
