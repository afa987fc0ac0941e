"""Conversations: checks that a model makes"""

from .. import then
from .._check import LABEL, LAST
from . import Script

AGREES = LABEL + 'the judge[ "{judge}"] agrees' + LAST + " that"


@then(AGREES + ' "{claim}"', example='the judge agrees that "the answer is polite"')
def judge_agrees(
    conversation: Script, label: str | None, judge: str | None, last_turn: bool, claim: str
) -> None:
    """The judge is the agent of crewspec.yaml that you name, or else the one called `judge`."""
    conversation.expect_agreement(judge, claim, label, last_turn)


@then(AGREES + ":", doc="text", example="the judge agrees that:\nNo price was made up.")
def judge_agrees_at_length(
    conversation: Script, label: str | None, judge: str | None, last_turn: bool, docstring: str
) -> None:
    conversation.expect_agreement(judge, docstring, label, last_turn)
