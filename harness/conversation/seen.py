"""What a check may look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import Mistake
from .turns import Call, Command, Turn
from .values import Values, fill

if TYPE_CHECKING:
    from .crew_task import CrewTask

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
    remembered: Values
    #: Where the agent and the shell commands run.
    folder: Path
    reports_calls: bool = True
    task: "CrewTask | None" = None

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
        """The text with each `{{name}}` replaced by what was remembered."""
        return fill(text, self.remembered)
