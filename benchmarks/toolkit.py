"""crewspec's own work: lint, the reports of a large run, shards, and a suite beside its rivals."""

import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import msgspec

from benchmarks import suites
from benchmarks.commands import CREWSPEC
from benchmarks.timing import Bench, seconds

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


def rivals(bench: Bench) -> None:
    """The same tests in crewspec, prysk and bats, taking turns. bats is too slow for 3,000."""
    prysk = [str(Path(sys.executable).with_name("prysk")), "--quiet", "prysk"]
    ours = {"crewspec": [CREWSPEC, "run", "-q"], "prysk": prysk}
    _race(bench, 1, bench.rounds, ours, {"crewspec": "0.35 s"})
    _race(bench, 300, 5, {**ours, "bats": ["bats", "bats"]}, {"crewspec": "1.3 s"})
    side_by_side = {"crewspec -n 2": [CREWSPEC, "run", "-q", "-n", "2"]}
    targets = {"crewspec": "1 of prysk's", "crewspec -n 2": "0.67 of prysk's"}
    _race(bench, 3000, 3, ours | side_by_side, targets)


def _race(
    bench: Bench, count: int, rounds: int, tools: dict[str, list[str]], targets: dict[str, str]
) -> None:
    samples: dict[str, list[float]] = {tool: [] for tool in tools}
    with tempfile.TemporaryDirectory() as name:
        suites.write(Path(name), count)
        run = partial(subprocess.run, cwd=name, capture_output=True, check=True)
        for _ in range(min(rounds, bench.rounds)):
            for tool, command in tools.items():
                samples[tool].append(seconds(partial(run, command)))
    medians = {tool: statistics.median(times) for tool, times in samples.items()}
    for tool, median in medians.items():
        figure = f"{median:.2f} s, {median / medians['prysk']:.2f} of prysk's"
        bench.note(f"{tool}, {count:,} test{'s' * (count > 1)}", figure, targets.get(tool, ""))


def shards(bench: Bench) -> None:
    for count in (300, 3000):
        with tempfile.TemporaryDirectory() as name:
            suites.write(Path(name), count)
            _time_shards(bench, name, f"{count:,} scenarios")


def _time_shards(bench: Bench, folder: str, size: str) -> None:
    def crewspec(*words: str) -> None:
        subprocess.run([CREWSPEC, *words], cwd=folder, capture_output=True, check=True)

    bench.time(f"{size}, all in one run", None, partial(crewspec, "run", "--record-durations"))
    for number in "1234":
        words = ("run", "--shard", f"{number}/4", "--report-dir", f"shards/{number}")
        bench.time(f"{size}, one shard of four", None, partial(crewspec, *words))
    bench.repeat(f"{size}, `merge`", None, partial(crewspec, "merge", "shards"))


CASES = (lint, report, shards, rivals)
