"""The ways in which a conversation goes wrong, other than a failed check."""

import difflib
from collections.abc import Iterable


class Mistake(Exception):
    """A scenario or `crewspec.yaml` is wrong. The message says what to change."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Breakdown(Exception):
    """A process would not start, exited, ran out of time, or said something unreadable."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class Interrupted(Exception):
    """The user pressed Ctrl-C, and this run is to clean up and stop."""


def choices(wanted: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(wanted, names, n=1):
        return f'did you mean "{nearest[0]}"?'
    return f"there is only: {', '.join(names)}" if names else "there are none"
