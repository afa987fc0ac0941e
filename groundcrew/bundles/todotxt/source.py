"""A todo.txt file as a task source."""

from __future__ import annotations

import os
import time

from ..kit import ids
from ..kit.protocol import Rejected, SourceError, scratch_path, setting, warn
from . import storage
from .history import History
from .lines import Line, parse, stamped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kit.messages import Artifact, Completion, Task

_SAVE_SECONDS = 0.2


class TodoTxt:
    def __init__(self) -> None:
        self._file = storage.TodoFile(_path("TODO_FILE", "~/todo.txt"), scratch_path("journal"))
        self._archive = _path("DONE_FILE", "~/done.txt")
        self._history = History(scratch_path("finished", is_folder=True))

    def list_tasks(self) -> list[Task]:
        backlog = self._backlog()
        return [backlog.task(line) for line in backlog.lines.values() if backlog.is_listed(line)]

    def get_task(self, task_id: str) -> Task:
        backlog = self._backlog()
        line = backlog.lines.get(ids.plain(task_id))
        if line is None or not line.is_task:
            raise SourceError(f"no task in {self._file.path} has the id {task_id}")
        return backlog.task(line)

    def claim(self, task_id: str, run_id: str) -> None:
        task_id, history = ids.plain(task_id), self._history

        def stamp(content: bytes) -> storage.Change:
            backlog = self._backlog_for(task_id, content)
            line = backlog.lines.get(task_id)
            if line is None or not line.is_task:
                raise Rejected(f"its line in {self._file.path} was changed or removed")
            if line.done:
                raise Rejected(f"line {line.number} is ticked off")
            if task_id in backlog.clashes:
                raise Rejected(backlog.clashes[task_id])
            if line.stage == "running" and not history.knows(task_id):
                raise Rejected(_claimed_elsewhere(line))
            history.note_claim(task_id)
            return self._tagging(line, "running", run_id)

        self._file.edit(stamp)

    def progress(self, task_id: str, run_id: str, note: str, artifacts: list[Artifact]) -> None:
        """A line has no room for notes; crew keeps them in the run's record."""

    def complete(self, task_id: str, completion: Completion) -> None:
        task_id, run_id = ids.plain(task_id), completion.get("runId", "")
        stage: str = completion["outcome"]
        if completion.get("neverStarted"):
            if not self._history.is_open(task_id):
                return  # the claim never got here
            stage = ""
        if not self._tag(task_id, stage, run_id):
            time.sleep(_SAVE_SECONDS)  # many editors empty a file for a moment as they save it
            if not self._tag(task_id, stage, run_id):
                warn(f"{task_id} is no longer in {self._file.path}, so there is no line to tag")
                if not self._history.knows(task_id):
                    self._history.note_away(task_id)
        self._history.note_end(task_id)

    def finish(self, task_id: str) -> None:
        task_id, line = ids.plain(task_id), None

        def tick_off(content: bytes) -> storage.Change | None:
            nonlocal line
            line = self._backlog_for(task_id, content).lines.get(task_id)
            if line is None or line.done:
                return None
            self._history.note_merge(task_id)
            return line.offset, line.raw, line.ticked_off(time.strftime("%Y-%m-%d"))

        self._file.edit(tick_off)
        if line is None:
            time.sleep(_SAVE_SECONDS)
            self._file.edit(tick_off)
        if line is None:
            warn(f"{task_id} is no longer in {self._file.path}, so there is no line to tick off")

    def _tag(self, task_id: str, stage: str, run_id: str) -> bool:
        line: Line | None = None

        def tag(content: bytes) -> storage.Change | None:
            nonlocal line
            line = self._backlog_for(task_id, content).lines.get(task_id)
            return self._tagging(line, stage, run_id) if line else None

        self._file.edit(tag)
        return line is not None

    def _tagging(self, line: Line, stage: str, run_id: str) -> storage.Change:
        """Taking the crew: tag off again must not give a line that there has ever been before."""
        if line.stage:
            return line.offset, line.raw, line.tagged(stage)
        self._history.note_version(line)
        return line.offset, line.raw, line.tagged(stage, run_id)

    def _backlog(self) -> Backlog:
        archived, history = self._archived(), self._history
        retired_ids = [line.id for line in archived]
        lines = parse(self._file.read(), retired_ids)
        backlog = Backlog(lines + archived, history)
        history.note_ticks(line.id for line in backlog.lines.values() if line.done)
        if gone := history.cleared_away(lines):
            time.sleep(_SAVE_SECONDS)  # the file may be empty only while an old copy is saved
            history.forget(gone & history.cleared_away(parse(self._file.read(), retired_ids)))
        return backlog

    def _backlog_for(self, task_id: str, content: bytes) -> Backlog:
        """At least the lines with this id. Once it is stamped, the others need not be read."""
        lines = stamped(content, task_id) or parse(content, [line.id for line in self._archived()])
        return Backlog(lines, self._history)

    def _archived(self) -> list[Line]:
        """Most todo.txt apps move a line to done.txt as they tick it off."""
        return [line for line in stamped(storage.read(self._archive)) if line.done]


class Backlog:
    """The line that each id stands for: the first open one, else the first."""

    def __init__(self, lines: list[Line], history: History) -> None:
        self.lines: dict[str, Line] = {}
        self.clashes: dict[str, str] = {}
        self._history = history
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
        self._not_tasks = {line.id.lower() for line in self.lines.values() if not line.is_task}
        chosen = (line.id for line in self.lines.values() if line.stamped and line.is_task)
        self._namesakes = ids.namesakes(chosen)

    def is_listed(self, line: Line) -> bool:
        if line.done or not line.stage or line.id in self.clashes:
            return line.is_task
        return line.is_task and line.stage == "running" and not self._history.is_open(line.id)

    def task(self, line: Line) -> Task:
        name = ids.distinct(line.id, line.id in self._namesakes)
        task: Task = {"id": name, "title": line.title or line.id}
        if line.priority:
            task["priority"] = line.priority
        if line.agent:
            task["agent"] = line.agent
        if line.repos:
            task["repos"] = line.repos
        if after := [name for name in line.after if not self._is_for_a_person(name)]:
            task["after"] = after
        if line.done:
            task["terminal"] = True
        elif reason := self._obstacle(line):
            task["blocked"], task["blockedReason"] = True, reason
        return task

    def _is_for_a_person(self, name: str) -> bool:
        return name.lower() in self._not_tasks

    def _obstacle(self, line: Line) -> str:
        if line.id in self.clashes:
            return self.clashes[line.id]
        if line.mistake:
            return f"line {line.number} {line.mistake}"
        if reason := self._past(line):
            return reason
        if line.threshold > self._today:
            return f"it starts on {line.threshold}"
        for name in filter(self._is_for_a_person, line.after):
            if name.lower() not in self.ticked_off:
                return f"it comes after {name}, which is not crew's task and is not ticked off"
        waiting = [name for name in line.blockers if name.lower() not in self.ticked_off]
        return f"line {line.number} has blocked:{','.join(waiting)}" if waiting else ""

    def _past(self, line: Line) -> str:
        """Why a line that no outcome holds back is no new task all the same."""
        history, where = self._history, f"line {line.number}"
        if line.stage == "running" and not history.is_open(line.id):
            if not history.knows(line.id):
                return _claimed_elsewhere(line)
            fix = "tick it off, or remove that tag to run it again"
            return f"{where} says crew:running, but its run has ended; {fix}"
        if line.stage:
            return ""
        if history.has_run(line) or (line.archived_as and history.was_merged(line.archived_as)):
            edit = "reword it" if line.stamped else f"add id:{line.id}"
            return f"{where} reads as it did before it ran; tick it off, or {edit} to run it again"
        if history.was_away(line.id):
            return f"{where} was not in the file when its run ended; tick it off if it is done"
        return ""


def _claimed_elsewhere(line: Line) -> str:
    return (
        f"line {line.number} says crew:running, but this crew did not claim it; "
        "remove that tag if no other has it"
    )


def _path(variable: str, default: str) -> str:
    path = os.path.expanduser(setting(variable, default))
    if not os.path.isabs(path):
        raise SourceError(f"{variable} is {path}; give a path that starts with / or ~/")
    return path
