"""Checks on seconds, tokens and cost. Only the turns of the agent under test count."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from .checks import Check, Finding
from .errors import Mistake
from .seen import Seen
from .turns import Turn

Scope = Literal["the conversation", "the last turn", "every turn"]


class Measure(NamedTuple):
    #: A turn's figures, which are added up. None is one that the agent did not report.
    figures: Callable[[Turn], list[float | None]]
    shown: str
    hint: str = ""


MEASURES = {
    "seconds": Measure(lambda turn: [turn.seconds], "{:.3f} s"),
    "tokens": Measure(
        lambda turn: [turn.usage.input_tokens, turn.usage.output_tokens], "{:,} tokens"
    ),
    "input tokens": Measure(lambda turn: [turn.usage.input_tokens], "{:,} input tokens"),
    "output tokens": Measure(lambda turn: [turn.usage.output_tokens], "{:,} output tokens"),
    "cost": Measure(
        lambda turn: [turn.usage.cost_usd],
        "${:.6f}",
        "; if it reports tokens, give it a `price` in crewspec.yaml",
    ),
}


def at_most(scope: Scope, name: str, limit: float) -> Check:
    if limit < 0:
        raise Mistake("a limit cannot be negative")
    measure = MEASURES[name]

    def spent(number: int, turn: Turn) -> float:
        figures = measure.figures(turn)
        if None in figures:
            raise Mistake(f"the agent did not report the {name} of turn {number}{measure.hint}")
        return sum(figure for figure in figures if figure is not None)

    def judge(seen: Seen) -> Finding:
        turns = list(enumerate(seen.turns, 1))
        amounts = [spent(*each) for each in (turns[-1:] if scope == "the last turn" else turns)]
        # Rounded, since 0.1 and 0.2 would add up to more than 0.3.
        amount = round(max(amounts) if scope == "every turn" else sum(amounts), 9)
        where = f" in turn {amounts.index(max(amounts)) + 1}" if scope == "every turn" else ""
        return Finding(amount <= limit, measure.shown.format(amount) + where)

    return Check("answer", judge)
