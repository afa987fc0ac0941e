"""docs/guarantees.md names only what is there."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/guarantees.md").read_text()
FEATURES = "".join(file.read_text() for file in (ROOT / "scenarios").rglob("*.feature"))


def test_every_scenario_and_test_file_exists():
    ids = set(re.findall(r"\b[A-Z]{3,}-\d\d\b", PAGE))
    files = re.findall(r"`(tests/\S+)`", PAGE)
    assert len(ids) > 50
    assert ids - set(re.findall(r"@(\S+)", FEATURES)) == set()
    assert [file for file in files if not (ROOT / file).is_file()] == []


def test_the_crash_points_are_those_of_the_scenarios():
    points = {id: 2 * int(n) for id, n in re.findall(r"@(KILL-\d+) @calls:(\d+)", FEATURES)}
    listed = {id: int(n) for id, n in re.findall(r"\| (KILL-\d+) \| (\d+) \|", PAGE)}
    assert listed == points
    assert f"all {sum(points.values())} points" in PAGE
