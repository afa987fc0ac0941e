"""Making one run's results, junit.xml and transcripts of those of its shards."""

import json
import re
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import msgspec

from ..conversation.saved import FOLDER, folder_name
from ..masking import MASK, Secrets
from ..report import folder, messages
from ..report.results import FORMAT, VERSION, Results, Status
from .fitting import Part

COUNTS = ("errors", "failures", "skipped", "tests")
#: Without these, a shard's command selects the whole run.
OWN_OPTIONS = re.compile(r" (--shard|--report-dir)[ =]('[^']*'|\S+)")


def results_of(parts: Sequence[Part], problems: list[str]) -> Results:
    runs = [part.run for part in parts]
    started = min((run.started for run in runs), default=time.time())
    other_tests: Counter[Status] = Counter()
    for run in runs:
        other_tests.update(run.other_tests)
    scenarios = [scenario for run in runs for scenario in run.scenarios]
    left_out = [p.run.left_out - p.shard.split.scenarios_elsewhere for p in parts if p.shard.split]
    return Results(
        format=FORMAT,
        version=VERSION,
        crew=runs[0].crew if runs else "",
        platform=", ".join(dict.fromkeys(run.platform for run in runs)),
        started=started,
        seconds=round(max((part.ended for part in parts), default=started) - started, 3),
        command=OWN_OPTIONS.sub("", runs[0].command) if runs else "",
        options=parts[0].run.options if parts else "",
        tested=list(dict.fromkeys(subject for run in runs for subject in run.tested)),
        scenarios=sorted(scenarios, key=lambda s: (s.path, s.own_line, s.label)),
        not_run=[scenario for run in runs for scenario in run.not_run],
        left_out=max([0, *left_out]),
        other_tests=dict(other_tests),
        problems=problems,
        sources=_sources_of(runs),
    )


def _sources_of(runs: list[Results]) -> dict[str, str]:
    """A shard may have met a secret that the others did not, so the most masked text is taken."""
    texts: dict[str, list[str]] = {}
    for run in runs:
        for path, text in run.sources.items():
            texts.setdefault(path, []).append(text)
    return {path: max(texts[path], key=lambda text: text.count(MASK)) for path in sorted(texts)}


def documents_of(parts: Sequence[Part]) -> dict[str, Any]:
    """Parsing the features again would be half of a merge. One shard's have no ID twice."""
    fullest = max(parts, key=lambda part: len(part.run.sources), default=None)
    return messages.documents_in(fullest.folder / folder.MESSAGES) if fullest else {}


def junit_of(parts: Sequence[Part]) -> tuple[ElementTree.Element, list[str]]:
    """One suite with the cases of all, and what is wrong with the shards' files."""
    root = ElementTree.Element("testsuites", name="pytest tests")
    suite = ElementTree.SubElement(root, "testsuite", name="pytest")
    counts: Counter[str] = Counter()
    problems = []
    for part in parts:
        try:
            [own] = ElementTree.parse(part.folder / folder.JUNIT).getroot()
            own_counts = {name: int(own.get(name, 0)) for name in COUNTS}
        except (OSError, ValueError, ElementTree.ParseError) as error:
            problems.append(f"{part} has no {folder.JUNIT} that can be read: {error}.")
            continue
        is_red = bool(own_counts["errors"] or own_counts["failures"])
        is_short = len(own.findall("testcase")) < len(part.shard.tests)
        if not part.run.problems and (is_short or is_red != part.run.failed):
            problems.append(f"{part} has a {folder.JUNIT} of another run than its results.")
        counts.update(own_counts)
        suite.extend(own)
    suite.attrib |= {name: str(counts[name]) for name in COUNTS}
    return root, problems


def copy_transcripts(parts: Sequence[Part], place: Path, started: float, secrets: Secrets) -> None:
    """Into one folder, for `crewspec rescore`. Those of a shard's earlier runs are left behind."""
    target = place / FOLDER / folder_name(started)
    for part in parts:
        for file in sorted((part.folder / FOLDER).glob("*/*.json")):
            if file.parent.name >= folder_name(part.run.started):
                saved = json.loads(file.read_bytes())
                masked = secrets.masked(saved)
                stored = msgspec.json.encode(
                    masked if masked == saved else masked | {"masked": True}
                )
                target.mkdir(mode=0o700, parents=True, exist_ok=True)
                copy = target / f"{part.shard.number}.{file.name}"
                copy.write_bytes(msgspec.json.format(stored) + b"\n")
