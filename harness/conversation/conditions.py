"""Which steps a condition governs."""

from pytest_bdd.parser import Step

from ..gherkin.inner_steps import chain_of, outermost
from .actions import Condition


class Reach:
    """The steps that follow a condition's own. One that is made of steps counts as one."""

    def __init__(self, condition: Condition, step: Step, count: int) -> None:
        self.condition = condition
        self._around = _lineage(step)
        self._count = count
        self._governed: list[Step] = []

    @property
    def is_filled(self) -> bool:
        return len(self._governed) == self._count

    def takes_in(self, step: Step) -> bool:
        """To be asked of each later step, in order."""
        whole = next(each for each in _lineage(step) if not _is_among(each, self._around))
        if not self.is_filled and not _is_among(whole, self._governed):
            self._governed.append(whole)
        return _is_among(whole, self._governed)


def _lineage(step: Step) -> list[Step]:
    return [outermost(step), *chain_of(step)]


def _is_among(step: Step, steps: list[Step]) -> bool:
    return any(step is each for each in steps)  # two steps may be worded alike
