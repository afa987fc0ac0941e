"""What a scenario has said so far, and the checks that have to wait for its end."""

from collections.abc import Callable

from ..gherkin.calls import StepCall, written_in


class Story:
    def __init__(self) -> None:
        #: The steps that have begun, the current one last.
        self.calls: list[StepCall] = []
        #: Each with the step that fails if it does.
        self.last_checks: list[tuple[StepCall, Callable[[], None]]] = []

    @property
    def actions(self) -> list[StepCall]:
        return [call for call in self.calls if not call.is_check]

    def introduced(self, word: str) -> bool:
        """Whether a step that acts has it. A word that only checks have may be a misspelling."""
        return written_in(self.actions, word)

    def at_the_end(self, check: Callable[[], None]) -> None:
        """Finish the current step once all the others have passed."""
        self.last_checks.append((self.calls[-1], check))
