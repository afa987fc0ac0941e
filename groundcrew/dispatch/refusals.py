"""Shares out the claims of one tick among the tasks of a source that refuses many.

A refused claim leaves its slot to the next task, but a source that refuses every one must not be
asked for its whole backlog at each tick. Tasks that it has refused before take turns within an
allowance of their own, so that they starve neither the rest nor one another.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from groundcrew.dispatch import waits
from groundcrew.dispatch.verdicts import Verdict
from groundcrew.dispatch.waits import Cause, Wait
from groundcrew.foundation import clock, names

NEW_A_TICK: dict[Cause, int] = {"claim-rejected": 20, "claim-failed": 3}
AGAIN_A_TICK = 10


class Refusals:
    def __init__(self, earlier: Mapping[str, Verdict]) -> None:
        self._earlier = {task_id: it for task_id, it in earlier.items() if it.refused_at}
        self._new: Counter[tuple[str, Cause]] = Counter()

    def resting(self, candidates: Iterable[str]) -> dict[str, Wait]:
        """Those of the tasks that could start whose turn to be asked again has not come."""
        refused = [task_id for task_id in candidates if task_id in self._earlier]
        turns: Counter[str] = Counter()
        resting = {}
        for task_id in sorted(refused, key=lambda it: self._earlier[it].refused_at or ""):
            turns[source := names.split_task_id(task_id)[0]] += 1
            if turns[source] > AGAIN_A_TICK:
                wait = self._earlier[task_id].wait
                resting[task_id] = wait if wait.needs_a_claim_to_tell else waits.REFUSED_BEFORE
        return resting

    def is_set_aside(self, task_id: str) -> bool:
        source = names.split_task_id(task_id)[0]
        used_up = any(self._new[source, cause] >= most for cause, most in NEW_A_TICK.items())
        return used_up and task_id not in self._earlier

    def note(self, task_id: str, refusal: Wait) -> Wait:
        if task_id not in self._earlier:
            self._new[names.split_task_id(task_id)[0], refusal.cause] += 1
        return replace(refusal, refused_at=clock.now())
