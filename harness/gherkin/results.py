"""How a step went."""

import time
from dataclasses import dataclass, field
from typing import Literal

import pytest
from pytest_bdd.parser import Step

from .inner_steps import InnerStep
from .project import short


@dataclass
class StepResult:
    keyword: str
    text: str
    line: int
    docstring: str | None
    table: list[list[str]] | None
    status: Literal["passed", "failed", "skipped"] = "skipped"
    started: float | None = None
    seconds: float = 0.0
    error: str | None = None
    #: What to know of it even if it passed, such as a judge's reason.
    note: str = ""
    #: The file in which an inner step is written.
    path: str | None = None
    #: Those that it is made of, or that it has called.
    steps: list["StepResult"] = field(default_factory=list)

    @classmethod
    def of(cls, step: Step) -> "StepResult":
        table = [list(map(str, row)) for row in step.datatable.raw()] if step.datatable else None
        result = cls(step.keyword.strip(), step.name, step.line_number, step.docstring, table)
        if isinstance(step, InnerStep):
            result.path, result.line = short(step.place[0]), step.place[1]
        return result

    def begin(self) -> None:
        self.started = time.time()

    def end(self, error: BaseException | None = None) -> None:
        self.status = "failed" if error else "passed"
        self.error = (str(error) or type(error).__name__) if error else None
        self.seconds = time.time() - self.started if self.started else 0.0

    def as_data(self) -> dict[str, object]:
        return {**vars(self), "steps": [step.as_data() for step in self.steps]}


#: The steps of the item's latest run, Background included.
STEPS = pytest.StashKey[list[StepResult]]()
