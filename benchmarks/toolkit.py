"""crewspec's own work: lint, and the reports of a large run."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.commands import CREWSPEC
from benchmarks.timing import Bench

CATALOG = Path(__file__).parent.parent / "scenarios" / "catalog"
SCENARIOS = 1000


def lint(bench: Bench) -> None:
    command = [CREWSPEC, "lint", str(CATALOG)]
    run = partial(subprocess.run, command, capture_output=True, check=True)
    bench.repeat("`crewspec lint` on the catalog", 30, run)


def report(bench: Bench) -> None:
    """From copies of one real scenario: the longest life of a task in the catalog."""
    from harness.report import folder, results

    with tempfile.TemporaryDirectory() as name:
        command = [CREWSPEC, "run", "-m", "FLOW-06", "--report-dir", name]
        subprocess.run(command, cwd=name, capture_output=True, check=True)
        run = results.load(Path(name))
        run.scenarios = [
            msgspec.structs.replace(
                run.scenarios[0], id=f"COPY-{n}", label=f"COPY-{n}", path=f"{n // 20}.feature"
            )
            for n in range(SCENARIOS)
        ]
        [source] = run.sources.values()
        run.sources = {scenario.path: source for scenario in run.scenarios}
        write = partial(folder.write, Path(name), run)
        bench.repeat(f"the reports of {SCENARIOS:,} scenarios", None, write)
        size = (Path(name) / folder.PAGE).stat().st_size
    bench.note(f"index.html for {SCENARIOS:,} scenarios", f"{size / 1e6:.1f} MB")


CASES = (lint, report)
