"""A todo.txt file as a task source."""

from __future__ import annotations

import os
import time

from ..kit.protocol import Rejected, SourceError, scratch_path, setting, warn
from . import storage
from .finished import Finished
from .lines import Line, parse, stamped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kit.messages import Completion, Task

_SAVE_SECONDS = 0.2


class TodoTxt:
    def __init__(self) -> None:
        self._file = storage.TodoFile(_path("TODO_FILE", "~/todo.txt"), scratch_path("journal"))
        self._archive = _path("DONE_FILE", "~/done.txt")
        self._finished = Finished(scratch_path("finished"))

    def list_tasks(self) -> list[Task]:
        backlog = self._backlog()
        return [backlog.task(line) for line in backlog.lines.values() if backlog.is_listed(line)]

    def get_task(self, task_id: str) -> Task:
        backlog = self._backlog()
        line = backlog.lines.get(task_id)
        if line is None or not line.is_task:
            raise SourceError(f"no task in {self._file.path} has the id {task_id}")
        return backlog.task(line)

    def claim(self, task_id: str, run_id: str) -> None:
        def stamp(content: bytes) -> storage.Change:
            backlog = self._backlog_for(task_id, content)
            line = backlog.lines.get(task_id)
            if line is None or not line.is_task:
                raise Rejected(f"its line in {self._file.path} was changed or removed")
            if line.done:
                raise Rejected(f"line {line.number} is ticked off")
            if task_id in backlog.clashes:
                raise Rejected(backlog.clashes[task_id])
            return line.offset, line.raw, line.tagged()

        self._file.edit(stamp)

    def progress(self, task_id: str, run_id: str, note: str) -> None:
        """A line has no room for notes; crew keeps them in the run's record."""

    def complete(self, task_id: str, completion: Completion) -> None:
        self._finished.add(task_id)
        if self._tag(task_id, completion["outcome"]):
            return
        time.sleep(_SAVE_SECONDS)  # many editors empty a file for a moment as they save it
        if not self._tag(task_id, completion["outcome"]):
            warn(f"{task_id} is no longer in {self._file.path}, so there is no line to tag")

    def _tag(self, task_id: str, outcome: str) -> bool:
        line: Line | None = None

        def tag(content: bytes) -> storage.Change | None:
            nonlocal line
            line = self._backlog_for(task_id, content).lines.get(task_id)
            return (line.offset, line.raw, line.tagged(outcome)) if line else None

        self._file.edit(tag)
        return line is not None

    def _backlog(self) -> Backlog:
        content, archived, finished = self._file.read(), self._archived(), self._finished.ids()
        backlog = Backlog(parse(content, [line.id for line in archived]) + archived, finished)
        for task_id in finished & backlog.ticked_off:
            self._finished.discard(task_id)
        return backlog

    def _backlog_for(self, task_id: str, content: bytes) -> Backlog:
        """At least the lines with this id. Once it is stamped, the others need not be read."""
        lines = stamped(content, task_id) or parse(content, [line.id for line in self._archived()])
        return Backlog(lines, set())

    def _archived(self) -> list[Line]:
        """Most todo.txt apps move a line to done.txt as they tick it off."""
        return [line for line in stamped(storage.read(self._archive)) if line.done]


class Backlog:
    """The line that each id stands for: the first open one, else the first."""

    def __init__(self, lines: list[Line], finished: set[str]) -> None:
        self.lines: dict[str, Line] = {}
        self.clashes: dict[str, str] = {}
        self._finished = finished
        self._today = time.strftime("%Y-%m-%d")
        for line in lines:
            first = self.lines.setdefault(line.id, line)
            if first is line or line.done:
                continue
            if first.done:
                self.lines[line.id] = line
            else:
                self.clashes[line.id] = (
                    f"lines {first.number} and {line.number} both have id:{line.id}; "
                    "remove it from one"
                )
        self.ticked_off = {line.id.lower() for line in self.lines.values() if line.done}

    def is_listed(self, line: Line) -> bool:
        held_back = line.outcome and not line.done and line.id not in self.clashes
        return line.is_task and not held_back

    def task(self, line: Line) -> Task:
        task: Task = {"id": line.id, "title": line.title or line.id}
        if line.priority:
            task["priority"] = line.priority
        if line.agent:
            task["agent"] = line.agent
        if line.repos:
            task["repos"] = line.repos
        if line.done:
            task["terminal"] = True
        elif reason := self._obstacle(line):
            task["blocked"], task["blockedReason"] = True, reason
        return task

    def _obstacle(self, line: Line) -> str:
        if line.id in self.clashes:
            return self.clashes[line.id]
        if line.mistake:
            return f"line {line.number} {line.mistake}"
        if not line.stamped and line.id in self._finished:
            return (
                f"line {line.number} has run, and lost its tags since; "
                f"tick it off, or add id:{line.id} to run it again"
            )
        if line.threshold > self._today:
            return f"it starts on {line.threshold}"
        waiting = [name for name in line.blockers if name.lower() not in self.ticked_off]
        return f"line {line.number} has blocked:{','.join(waiting)}" if waiting else ""


def _path(variable: str, default: str) -> str:
    path = os.path.expanduser(setting(variable, default))
    if not os.path.isabs(path):
        raise SourceError(f"{variable} is {path}; give a path that starts with / or ~/")
    return path
