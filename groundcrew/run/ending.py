"""How a run ended."""

from typing import Literal

from groundcrew.foundation.files import Stored

Outcome = Literal["delivered", "failed", "stopped"]


class Ending(Stored):
    outcome: Outcome
    reason: str | None = None
    message: str | None = None
    # For a delivery that had repos: the last commit of each in which the task made any.
    commits: dict[str, str] | None = None
    # And where the default branch of each was, before it had any of that work.
    defaults: dict[str, str] = {}
