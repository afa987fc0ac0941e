"""Encoded as it is, this is version 1 of `crew report --json`."""

from typing import Literal

from groundcrew.agents.transcripts.model import Usage
from groundcrew.foundation.files import Stored
from groundcrew.status.model import Account, Problem


class Report(Stored, kw_only=True):
    version: Literal[1]
    ts: str
    since: str
    # As they are now, however long ago they began; the most urgent first.
    problems: list[Problem]
    # Those with a problem first, and the delivered ones last.
    tasks: list[Account]
    # Of the tasks whose usage is known.
    usage: Usage | None = None
    queued: int
