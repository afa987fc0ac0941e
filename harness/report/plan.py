"""What a run means to do, so that its report can say what it did not get to."""

import os
import shlex
from typing import Any

import pytest
from msgspec import Struct
from pytest_bdd.parser import render_string

from ..gherkin.collection import DOCUMENTS, SCENARIO, TEXTS
from ..gherkin.features import id_of, tags_of
from ..gherkin.places import ROW, short
from ..run import TYPED
from .results import Row, Scenario

#: The options that change how a scenario goes. One that no pack has added is passed over.
TELLING_OPTIONS = ("crew", "agent", "repeat", "all_runs", "wait", "crash_seed", "all_crashes")


class Plan(Struct):
    #: By pytest's name for each, and all of them "not run".
    scenarios: dict[str, Scenario] = {}
    left_out: int = 0
    sources: dict[str, str] = {}
    #: Gherkin's reading of each text, so that the main process need not parse any.
    documents: dict[str, Any] = {}


def plan_of(session: pytest.Session, left_out: int) -> Plan:
    items = list(filter(is_scenario, session.items))
    paths = dict.fromkeys(item.path for item in items)
    sources = {short(path): session.config.stash[TEXTS][path] for path in paths}
    documents = {text: session.config.stash[DOCUMENTS][text] for text in sources.values()}
    return Plan({item.nodeid: _planned(item) for item in items}, left_out, sources, documents)


def is_scenario(item: pytest.Item) -> bool:
    """Against a saboteur, a run is a trial of the scenario, and not a result of it."""
    is_trial = hasattr(item, "callspec") and item.callspec.params.get("saboteur")
    return SCENARIO in item.stash and not is_trial


def _planned(item: pytest.Item) -> Scenario:
    template, row = item.stash[SCENARIO], item.stash.get(ROW, None)
    return Scenario(
        label=item.name,
        name=render_string(template.name, row.values) if row else template.name,
        feature=template.feature.name,
        path=short(item.path),
        line=template.line_number,
        status="not run",
        seconds=0.0,
        id=id_of(template),
        tags=sorted(tags_of(template).union(row.tags if row else ())),
        row=Row(row.line, row.values) if row else None,
    )


def command_of(config: pytest.Config) -> str:
    return shlex.join(config.stash.get(TYPED, ["pytest", *map(str, config.invocation_params.args)]))


def options_of(config: pytest.Config) -> str:
    """Those that a scenario needs, to be run again as it was in this run."""
    ours = config._parser.getgroup("crewspec").options
    defaults = {option.dest: option.default for option in ours}
    words = []
    for name in TELLING_OPTIONS:
        if name in defaults and (value := config.getoption(name)) != defaults[name]:
            words.append("--" + name.replace("_", "-"))
            if value is not True:
                words.append(f"{value:g}" if isinstance(value, float) else str(value))
    for replacement in config.getoption("program"):
        words += ["--program", replacement]
    if (ini_file := config.getoption("inifilename")) not in (None, os.devnull):
        words += ["-c", ini_file]
    for plugin in config.getoption("plugins"):
        if not plugin.startswith(("crewspec.", "no:")):
            words += ["-p", plugin]
    return shlex.join(words)
