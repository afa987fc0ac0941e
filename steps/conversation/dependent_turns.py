"""Conversations: turns that depend on what came before"""

from .. import when
from . import Script

TURNS = " for at most {count:d} turn[s][, until {check:rest}]"


@when(
    "the next [{count:d} ]step[s] run[s] {mode:only if|unless} {check:rest}",
    doc="text",
    example='the next step runs only if the answer contains "Are you sure?"',
)
def only_if(
    conversation: Script, count: int | None, mode: str, check: str, docstring: str | None = None
) -> None:
    """Any check will do, with its doc string if it takes one. A check that is left out because of
    this is skipped, and has not passed."""
    steps = 1 if count is None else count
    conversation.only_if(check, docstring, steps, wanted=mode == "only if")


@when(
    '"{agent}" plays "{person}"' + TURNS,
    example='"actor" plays "a customer in a hurry" for at most 5 turns, until "refund" was called',
)
def simulate(conversation: Script, agent: str, person: str, count: int, check: str | None) -> None:
    """Another agent of crewspec.yaml takes your part. The check is made after each turn, and fails
    if it does not hold when the turns have run out."""
    conversation.simulate(agent, person, count, check)


@when(
    '"{agent}" plays this person' + TURNS + ":",
    doc="text",
    example='"actor" plays this person for at most 3 turns:\nAda, who has lost order 7.',
)
def simulate_at_length(
    conversation: Script, agent: str, count: int, check: str | None, docstring: str
) -> None:
    conversation.simulate(agent, docstring, count, check)
