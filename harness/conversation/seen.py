"""What a check may look at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import Mistake
from .turns import Call, Command, Turn
from .values import Values, fill

if TYPE_CHECKING:
    from ..world.world import World
    from .config import Agent
    from .crew_task import CrewTask
    from .transcript import Role

NO_CALLS = (
    "this agent has `dump: false`, or is an `http` one with no `tools`, so its calls cannot be "
    "seen; check its answer instead"
)


@dataclass(frozen=True)
class Seen:
    """One run, up to the step that is looking."""

    #: All turns so far, or the last alone if the step says "in the last turn".
    turns: Sequence[Turn]
    #: Shell commands so far.
    commands: Sequence[Command]
    #: The world's names are here too, each written as `${name}`.
    remembered: Values
    #: Where the agent and the shell commands run.
    folder: Path
    reports_calls: bool = True
    task: "CrewTask | None" = None
    #: This run's own, if the scenario has world steps.
    world: "World | None" = None
    #: Puts a question to another agent, and gives its answer.
    ask: "Callable[[Role, Agent, str], str] | None" = None

    @property
    def calls(self) -> list[Call]:
        if not self.reports_calls:
            raise Mistake(NO_CALLS)
        return [call for turn in self.turns for call in turn.calls]

    @property
    def answer(self) -> str:
        """The last turn's."""
        return self.turns[-1].answer

    def fill(self, text: str) -> str:
        """The text with each `{{name}}` and `${name}` replaced by its value."""
        return fill(text, self.remembered)
