"""Decides whether a task that comes after another may start, and from what. It changes nothing."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from groundcrew.dispatch import waits
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation import names
from groundcrew.run import handover
from groundcrew.run.handover import Handover, spelling
from groundcrew.run.snapshot import Snapshot
from groundcrew.sources.protocol import Task


class Chains:
    def __init__(
        self,
        listed: Mapping[str, Task],
        now: Snapshot,
        sources: Collection[str],
        recall: Callable[[str], Handover | None],
        will_run: Callable[[Task], bool],
    ) -> None:
        """`will_run` says of a listed task that no earlier run of it holds it back."""
        self._listed = listed
        self._records = {record.task_id: record for record in now.records.values()}
        self._ledgers = now.ledgers
        self._sources = {name.casefold(): name for name in sources}
        self._recall = recall
        self._will_run = will_run

    def parent_of(self, task: Task) -> Handover | Wait:
        if len(task.after) > 1:
            return waits.several_parents(task.after)
        parent = self._named_by(task)
        found = self._left_by(parent)
        # A loop is broken where one of its tasks has been delivered all the same.
        if isinstance(found, Wait) and (cycle := self._cycles.get(task.id)):
            return waits.cycle(cycle)
        return found

    def repos_only(self, task: Task) -> Handover:
        """For a task that starts without its parent's work, and may name no repo of its own."""
        parent = self._named_by(task)
        run = self._records.get(parent) or self._recall(parent)
        repos = list(known.repos) if (known := run or self._listed.get(parent)) else []
        return Handover(1, parent, None, repos, {}, agents_repos=run.agents_repos if run else [])

    def _left_by(self, parent: str) -> Handover | Wait:
        record, listed = self._records.get(parent), self._listed.get(parent)
        if record and not record.is_complete:
            return waits.after(parent, f"is {record.state}")
        if listed and listed.ready and self._will_run(listed):
            return waits.after(parent, "has yet to run")
        left = handover.of(record) if record else self._recall(parent)
        if left is None and (last := self._ledgers.of(parent).last):
            left = Handover(1, parent, last.ending.outcome, [], {})
        if left and left.outcome == "delivered":
            return left
        if listed and listed.terminal:  # a person has dealt with it, so there is no branch
            repos, added = list((left or listed).repos), left.agents_repos if left else []
            return Handover(1, parent, None, repos, {}, agents_repos=added)
        if left:
            return waits.parent_ended(parent, left.outcome or "stopped", has_run=bool(record))
        if listed:
            return waits.after(parent, "has yet to run")
        return waits.after(parent, "has not run here and is not in this poll; check that id")

    def _named_by(self, task: Task) -> str:
        """An id of the task's own source, or else a full one."""
        name = task.after[0]
        readings = [names.join_task_id(names.split_task_id(task.id)[0], name)]
        source, own_id = names.split_task_id(name)
        if own_id and source.casefold() in self._sources:
            readings.append(names.join_task_id(self._sources[source.casefold()], own_id))
        for reading in readings:
            if reading in self._listed or reading in self._records:
                return reading
            if known := self._by_spelling.get(spelling(reading)):
                return known
        return readings[-1]

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        known = (*self._listed, *self._ledgers.by_task, *self._records)
        return {spelling(task_id): task_id for task_id in known}

    @cached_property
    def _cycles(self) -> dict[str, list[str]]:
        """The loop that each task is in, if any. Each link is followed once."""
        links = {key: self._named_by(it) for key, it in self._listed.items() if it.after}
        cycles: dict[str, list[str]] = {}
        while links:
            at, parent = links.popitem()
            path = [at]
            while parent in links:
                path.append(parent)
                parent = links.pop(parent)
            if parent in path:
                loop = path[path.index(parent) :]
                cycles |= dict.fromkeys(loop, loop)
        return cycles
