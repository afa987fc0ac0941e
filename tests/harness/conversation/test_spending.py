from pathlib import Path

import pytest
from crewspec.conversation import Seen, Turn
from crewspec.conversation.budget import Budget
from crewspec.conversation.errors import Mistake
from crewspec.conversation.spending import at_most
from crewspec.conversation.transcript import Aside, Run
from crewspec.conversation.turns import Usage

TURNS = [
    Turn("a", seconds=2, usage=Usage(10, 5, 0.2)),
    Turn("b", seconds=1, usage=Usage(20, 1, 0.1)),
]


@pytest.mark.parametrize(
    ("scope", "measure", "amount"),
    [
        ("the conversation", "seconds", 3),
        ("every turn", "seconds", 2),
        ("the last turn", "seconds", 1),
        ("the conversation", "tokens", 36),
        ("every turn", "input tokens", 20),
        ("the last turn", "output tokens", 1),
        ("the conversation", "cost", 0.3),
    ],
)
def test_the_limit_itself_is_allowed(scope, measure, amount):
    seen = Seen(TURNS, [], {}, Path())
    assert at_most(scope, measure, amount).judge(seen).holds
    assert not at_most(scope, measure, amount - 0.01).judge(seen).holds


@pytest.mark.parametrize("measure", ["tokens", "output tokens", "cost"])
def test_a_figure_that_one_turn_lacks_is_not_zero(measure):
    seen = Seen([Turn("a", usage=Usage(input_tokens=1)), *TURNS], [], {}, Path())
    with pytest.raises(Mistake, match=f"did not report the {measure} of turn 1"):
        at_most("the conversation", measure, 1000).judge(seen)
    assert at_most("the last turn", measure, 1000).judge(seen).holds


def test_a_judge_that_reports_nothing_is_not_free():
    budget = Budget(100, None, None)
    budget.charge(Run.of(1, 1, [*TURNS, Aside(1, "judge", "judge", "Is it so?")]))
    assert "does not report its cost" in budget.refusal()
