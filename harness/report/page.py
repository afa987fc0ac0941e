"""index.html. The overview is rendered here; page.js builds a scenario's body when it is opened,
which keeps a page of a thousand scenarios light."""

import base64
import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from .results import Results, Scenario, Status, tally

HERE = Path(__file__).parent


class Entry(NamedTuple):
    number: int
    anchor: str
    scenario: Scenario


@dataclass
class Section:
    name: str
    entries: list[Entry] = field(default_factory=list)

    @property
    def counts(self) -> Counter[Status]:
        return tally(entry.scenario for entry in self.entries)

    @property
    def prefix(self) -> str:
        """What all of its IDs begin with, so that a cell need only show the number."""
        prefixes = {(entry.scenario.id or "").rpartition("-")[0] for entry in self.entries}
        return prefixes.pop() if len(prefixes) == 1 else ""


def sections_of(scenarios: list[Scenario]) -> list[Section]:
    """One for each feature file, the catalog's first."""
    sections: dict[str, Section] = {}
    in_catalog = {scenario.path for scenario in scenarios if "catalog" in scenario.tags}
    uses: Counter[str] = Counter()
    for number, scenario in enumerate(scenarios):
        name = scenario.id or f"scenario-{number + 1}"
        uses[name] += 1
        anchor = name if uses[name] == 1 else f"{name}.{uses[name]}"
        section = sections.setdefault(scenario.path, Section(scenario.feature))
        section.entries.append(Entry(number, anchor, scenario))
    return [sections[path] for path in sorted(sections, key=lambda path: path not in in_catalog)]


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s"


def render(results: Results) -> str:
    import jinja2  # slow to import, and xdist's workers never need it

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE), autoescape=True, trim_blocks=True
    )
    templates.filters.update(duration=duration, as_json=partial(json.dumps, ensure_ascii=False))
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = (HERE / "page.js").read_text("utf-8")
    bodies = [msgspec.structs.replace(each, conversation=None) for each in results.scenarios]
    page = templates.get_template("page.html").render(
        run=results,
        when=datetime.fromtimestamp(results.started, UTC),
        counts=tally(results.scenarios),
        sections=sections_of(results.scenarios),
        tags=sorted({tag for each in results.scenarios for tag in each.tags if tag != each.id}),
        bodies=msgspec.to_builtins(bodies),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace").decode()
