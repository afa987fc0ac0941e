"""Cucumber's JSON, for the tools that read it. Each step has the status that it really had."""

import json
import re

from ..world.files import Json
from .results import Results, Scenario, Step

NANOSECONDS = 10**9


def dumps(results: Results) -> str:
    features: dict[str, Json] = {}
    for scenario in results.scenarios:
        feature = {
            "uri": scenario.path,
            "id": _slug(scenario.feature),
            "keyword": "Feature",
            "name": scenario.feature,
            "description": "",
            "line": 1,
            "elements": [],
        }
        features.setdefault(scenario.path, feature)["elements"].append(_element(scenario))
    return json.dumps(list(features.values()))


def _slug(text: str) -> str:
    return re.sub(r"\s+", "-", text.lower())


def _element(scenario: Scenario) -> Json:
    element: Json = {
        "id": f"{_slug(scenario.feature)};{_slug(scenario.label)}",
        "type": "scenario",
        "keyword": "Scenario",
        "name": scenario.name,
        "description": "",
        "line": scenario.line,
        "tags": [{"name": f"@{tag}"} for tag in scenario.tags],
        "steps": [_step(step, scenario.path) for step in scenario.steps],
    }
    # Readers work a scenario's status out from its parts, so one of them has to carry it.
    if scenario.status != "passed" and all(s.status != scenario.status for s in scenario.steps):
        result = {"status": scenario.status, "error_message": scenario.message}
        element["after"] = [{"match": {"location": scenario.path}, "result": result}]
    return element


def _step(step: Step, path: str) -> Json:
    found: Json = {
        "keyword": f"{step.keyword} ",
        "name": step.text,
        "line": step.line,
        "match": {"location": f"{path}:{step.line}"},
        "result": {"status": step.status, "duration": round(step.seconds * NANOSECONDS)},
    }
    if step.error and step.status == "failed":
        found["result"]["error_message"] = step.error
    if step.docstring is not None:
        found["doc_string"] = {"value": step.docstring, "line": step.line + 1}
    if step.table:
        found["rows"] = [{"cells": row} for row in step.table]
    return found
