"""How a run is doing. Whatever depends on that matches on every `Condition`, so mypy lists them."""

from typing import TYPE_CHECKING, Literal

from groundcrew.run.ledger import Ledger
from groundcrew.run.record import Record

if TYPE_CHECKING:
    from groundcrew.session.presence import Session

Condition = Literal[
    "provisioning",
    "running",
    "dead",  # its agent ended without `crew done`
    "unknown",  # running or dead: tmux was not asked, or did not answer
    "paused",
    "ending",  # its outcome is in the ledger, and not yet in the record
    "complete",
]


def condition(
    record: Record, ledger: Ledger, session: "Session | Literal['unknown'] | None"
) -> Condition:
    if not record.is_complete and ledger.ending_of(record):
        return "ending"
    match record.state:
        case "provisioning" | "paused" | "complete":
            return record.state
        case "running":
            if session == "unknown":
                return "unknown"
            return "running" if session and session.alive else "dead"
