"""Cucumber's JSON, for the tools that read it. Each step has the status that it really had."""

import re

from ..world.files import Json
from . import results
from .pickles import Pickles
from .results import Results, Scenario, Step

NANOSECONDS = 10**9


def dumps(run: Results, pickles: Pickles) -> str:
    features: dict[str, Json] = {}
    for scenario in run.selected:
        if scenario.path not in features:
            features[scenario.path] = _feature(scenario, pickles)
        features[scenario.path]["elements"].append(_element(scenario, pickles))
    # This format cannot say that a run is incomplete, so its readers would take it for a pass.
    whole = [_the_run(run.problems)] if run.problems else []
    return results.dumps([*features.values(), *whole])


def _the_run(problems: list[str]) -> Json:
    result = {"status": "failed", "duration": 0, "error_message": "\n".join(problems)}
    step = {"keyword": "Then ", "name": "every test has run", "line": 1, "result": result}
    about = {"name": "The run", "description": "", "line": 1, "tags": []}
    scenario = {"id": "the-run;the-run", "type": "scenario", "keyword": "Scenario", **about}
    elements = [{**scenario, "steps": [{**step, "match": {"location": "crewspec"}}]}]
    return {"uri": "crewspec", "id": "the-run", "keyword": "Feature", **about, "elements": elements}


def _slug(text: str) -> str:
    return re.sub(r"\s+", "-", text.lower())


def _feature(scenario: Scenario, pickles: Pickles) -> Json:
    written = pickles.documents.get(scenario.path, {}).get("feature", {})
    tags = written.get("tags", [])
    return {
        "uri": scenario.path,
        "id": _slug(scenario.feature),
        "keyword": written.get("keyword", "Feature"),
        "name": scenario.feature,
        "description": written.get("description", ""),
        "line": written.get("location", {}).get("line", 1),
        "tags": [{"name": tag["name"], "line": tag["location"]["line"]} for tag in tags],
        "elements": [],
    }


def _element(scenario: Scenario, pickles: Pickles) -> Json:
    lines = pickles.tag_lines(scenario)
    tags = [f"@{tag}" for tag in scenario.tags]
    element: Json = {
        "id": _slug(f"{scenario.feature};{scenario.label}"),
        "type": "scenario",
        "keyword": "Scenario Outline" if scenario.row else "Scenario",
        "name": scenario.name,
        "description": "",
        "line": scenario.own_line,
        "tags": [{"name": tag, "line": lines.get(tag, scenario.line)} for tag in tags],
        "steps": [_step(step, scenario) for step in scenario.steps],
    }
    if verdict := verdict_outside_steps(scenario):
        status, message = verdict
        result = {"status": status, "error_message": message}
        element["after"] = [{"match": {"location": scenario.path}, "result": result}]
    return element


def verdict_outside_steps(scenario: Scenario) -> tuple[str, str] | None:
    """Readers work a scenario's status out from its parts, so one of them has to carry it."""
    if scenario.status == "not run":
        return "skipped", "The run ended before this scenario did."
    if scenario.status != "passed" and all(s.status != scenario.status for s in scenario.steps):
        return scenario.status, scenario.message
    return None


def error_of(step: Step, scenario: Scenario) -> str | None:
    if step.error and step.status == "failed":
        places = [f"in {s.path}:{s.line}: {s.keyword} {s.text}\n" for s in step.failed_within]
        return "".join(places) + "\n\nlast command:\n".join([step.error, *scenario.last_commands])
    return None


def _step(step: Step, scenario: Scenario) -> Json:
    found: Json = {
        "keyword": f"{step.keyword} ",
        "name": step.text,
        "line": step.line,
        "match": {"location": f"{scenario.path}:{step.line}"},
        "result": {"status": step.status, "duration": round(step.seconds * NANOSECONDS)},
    }
    if error := error_of(step, scenario):
        found["result"]["error_message"] = error
    if step.note:
        found["output"] = [step.note]
    if step.docstring is not None:
        found["doc_string"] = {"value": step.docstring, "line": step.line + 1}
    if step.table:
        found["rows"] = [{"cells": row} for row in step.table]
    return found
