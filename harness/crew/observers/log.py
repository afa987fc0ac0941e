"""crew's JSON-lines log. Every line that is read is held to the contract."""

import json

from ...world.files import Json, whole_lines
from ...world.matchers import mentions
from ..contract import Places, slug, task_id
from ..schemas import LogLine, checked


class Log:
    def __init__(self, places: Places) -> None:
        self._places = places

    def lines(self, task: str | None = None) -> list[Json]:
        """All of them, or those that carry a task's id."""
        path = self._places.log
        lines = [
            checked(raw, LogLine, f"{path}:{number}")
            for number, raw in enumerate(whole_lines(path), start=1)
        ]
        return [line for line in lines if not task or line.get("taskId") == task_id(task)]

    def lines_naming(self, task: str) -> list[Json]:
        """The lines that speak of a task anywhere, by its id or its slug."""
        names = (task_id(task), slug(task))
        return [
            line for line in self.lines() if any(mentions(json.dumps(line), name) for name in names)
        ]
