"""How many runs a scenario gets: until its verdict is settled, or the budget is spent."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass

from .budget import BorrowedBudget, Budget
from .tags import Demands
from .transcript import Run

#: One failure may settle the verdict, but it cannot tell a broken agent from an unlucky one.
RUNS_TO_FIND_A_PASS = 4


@dataclass(frozen=True)
class Repeats:
    demands: Demands
    jobs: int
    all_runs: bool
    budget: Budget | BorrowedBudget | None
    #: Told of each run as it ends, in the thread that called `make`.
    announce: Callable[[Run], None]

    def make(self, pool: Executor, play_once: Callable[[int], Run]) -> tuple[list[Run], str]:
        """The runs, and why they were cut short, if they were.

        A run that has begun always ends and counts. To drop those that are under way would favour
        whichever outcome comes sooner.
        """
        runs: list[Run] = []
        under_way: set[Future[Run]] = set()
        refusal = ""
        while True:
            while len(under_way) < self.jobs and self._wants_more(runs, len(under_way)):
                if refusal := self.budget.refusal() if self.budget else "":
                    break
                under_way.add(pool.submit(play_once, len(runs) + len(under_way) + 1))
            if not under_way:
                cut_short = refusal if self._wants_more(runs, 0) else ""
                return sorted(runs, key=lambda run: run.number), cut_short
            ended, under_way = wait(under_way, return_when=FIRST_COMPLETED)
            for future in ended:
                runs.append(run := future.result())
                if self.budget:
                    self.budget.charge(run)
                self.announce(run)

    def _wants_more(self, runs: list[Run], under_way: int) -> bool:
        planned, needed = self.demands.repeat, self.demands.min_passes
        if len(runs) + under_way >= planned:
            return False
        passes = sum(run.outcome == "passed" for run in runs)
        return self.all_runs or not may_stop(passes, len(runs), needed, planned)


def may_stop(passes: int, runs: int, needed: int, planned: int) -> bool:
    return is_settled(passes, runs, needed, planned) and (passes > 0 or runs >= RUNS_TO_FIND_A_PASS)


def is_settled(passes: int, runs: int, needed: int, planned: int) -> bool:
    """Whether the verdict would be the same however the rest of the runs went."""
    return passes >= needed or passes + planned - runs < needed
