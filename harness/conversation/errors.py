"""The ways in which a conversation goes wrong, other than a failed check."""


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
