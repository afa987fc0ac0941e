"""Takes turns between the work and the baseline, so that a busy machine slows both alike."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

BASELINE = (sys.executable, "-c", "import argparse, json, pathlib, subprocess")


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


@dataclass
class Row:
    target: str
    samples: list[float] = field(default_factory=list)
    baselines: list[float] = field(default_factory=list)
    figure: str = ""

    def __str__(self) -> str:
        if self.figure:
            return f"{self.figure} | | {self.target}"
        median = statistics.median(self.samples)
        ratio = median / statistics.median(self.baselines)
        return f"{ratio:,.1f} B | {median * 1000:,.0f} | {self.target}"


@dataclass
class Bench:
    crew: Sequence[str]
    rounds: int
    rows: dict[str, Row] = field(default_factory=dict)

    def time(self, name: str, target: float | None, work: Callable[[], object]) -> None:
        """One sample."""
        row = self.rows.setdefault(name, Row(f"{target:g} B" if target else ""))
        row.baselines.append(seconds(_baseline))
        row.samples.append(seconds(work))
        row.baselines.append(seconds(_baseline))

    def repeat(self, name: str, target: float | None, work: Callable[[], object]) -> None:
        for _ in range(self.rounds):
            self.time(name, target, work)

    def note(self, name: str, figure: str, target: str = "") -> None:
        self.rows[name] = Row(target, figure=figure)


def _baseline() -> None:
    subprocess.run(BASELINE, capture_output=True, check=True)
