"""index.html. Only its heading is made here, which is what a reader without JavaScript gets.

The scripts build the rest from the run's data, so a scenario costs the run only its JSON.
"""

import base64
import hashlib
from collections import Counter
from html import escape
from pathlib import Path
from string import Template

import msgspec

from ..results import Results, Status, dumps, tally

HERE = Path(__file__).parent
#: They share one scope, and each uses those before it.
SCRIPTS = ("dom", "conversation", "scenario", "overview", "saboteurs", "search", "address", "main")
STYLES = ("page", "scenario", "conversation", "saboteurs")
MARKS = {"passed": "✓", "failed": "✕", "skipped": "\N{EN DASH}"}


def render(run: Results) -> str:
    selected = run.selected
    counts = tally(selected)
    whole = counts["passed"] == len(selected) > 0 and _all_caught(run)
    standing = "failed" if run.failed else "passed" if whole else "skipped"
    data = {
        "run": msgspec.structs.replace(run, scenarios=selected, not_run=[], sources={}, shard=None),
        "standings": [each.standing() for each in run.mutation.saboteurs] if run.mutation else [],
    }
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in SCRIPTS)])
    failed = [each for each in selected if each.status == "failed"]
    page = Template(_read("page.html")).substitute(
        standing=standing,
        mark=MARKS[standing],
        headline=_headline(run, counts) + (f" in shard {run.shard}" if run.shard else ""),
        problems="".join(_problem(text) for text in run.problems),
        failures="".join(
            f"<h2>{escape(each.label)}</h2>{_problem(each.message)}" for each in failed
        ),
        style="".join(_read(f"{name}.css") for name in STYLES),
        data=dumps(data).replace("<", r"\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace").decode()


def _all_caught(run: Results) -> bool:
    return not run.mutation or run.mutation.caught == run.mutation.saboteurs


def _headline(run: Results, counts: Counter[Status]) -> str:
    score = _score(counts["passed"], counts.total(), "scenario", "passed")
    if run.unfinished:
        return f"Not finished: {score}" if counts else "Not finished"
    if run.problems and counts:
        return f"{'Stopped' if run.stopped else 'Incomplete'}: {score}"
    if run.mutation:
        return _score(len(run.mutation.caught), len(run.mutation.saboteurs), "saboteur", "caught")
    return score if counts else "No scenario ran"


def _score(part: int, whole: int, noun: str, verb: str) -> str:
    return f"{part:,} of {whole:,} {noun}{'s' * (whole != 1)} {verb}"


def _problem(text: str) -> str:
    return f'<pre class="problem failed" role="alert">{escape(text)}</pre>'


def _read(name: str) -> str:
    return (HERE / name).read_text("utf-8")
