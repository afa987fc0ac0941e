"""The implementers' page: its template, filled in from what the scenarios themselves use."""

from importlib.resources import files
from pathlib import Path

import jinja2
from pytest_bdd.parser import ScenarioTemplate

from ..crew import agents, contract, protocol, schemas
from ..crew.catalog import IDS
from ..gherkin.calls import StepCall, calls_of
from ..gherkin.features import FeatureSource, feature_files
from ..gherkin.vocabulary import packaged_scenarios, vocabulary_for
from ..world.files import Json
from . import command_lines, json_schemas

TYPE_NAMES = {"string": "text", "integer": "whole number", "boolean": "`true` or `false`"}


def catalog() -> list[ScenarioTemplate]:
    features = feature_files(packaged_scenarios() / "catalog")
    return [scenario for path in features for scenario in FeatureSource(path).scenarios]


def calls_in(scenario: ScenarioTemplate) -> list[StepCall]:
    return calls_of(scenario.steps, vocabulary_for(packaged_scenarios()))


def text() -> str:
    calls = [call for scenario in catalog() for call in calls_in(scenario)]
    objects = json_schemas.definitions(
        *json_schemas.FILES.values(), schemas.UpdateRequest, protocol.Task
    )
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["code"] = _code
    template = files(__package__).joinpath("contract.md.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        ids=IDS,
        span=_span,
        commands=command_lines.of_steps(calls),
        actions=command_lines.of_actions(calls),
        contract=contract,
        places=contract.Places(Path("CONFIG"), Path("STATE"), Path("BASE")),
        profile=agents.PROFILE,
        keys=lambda name: _table_of_keys(objects[name]),
        schema_names=json_schemas.by_name(),
    )


def _code(value: object) -> str:
    return f"`{value}`"


def _span(section: str) -> str:
    first, *_, last = (id for id in IDS if id.startswith(section))
    return f"{first} to {last}"


def _table_of_keys(schema: Json) -> str:
    rows = ["| Key | Required | Value | Meaning |", "|---|---|---|---|"]
    for name, key in schema["properties"].items():
        required = "yes" if name in schema["required"] else ""
        rows.append(f"| `{name}` | {required} | {_value(key)} | {key.get('description', '')} |")
    return "\n".join(rows)


def _value(key: Json) -> str:
    if "enum" in key:
        *others, last = map(_code, key["enum"])
        return f"{', '.join(others)} or {last}" if others else last
    kind = key.get("type", "object")
    if kind == "array":
        return f"list of {_value(key['items'])}s"
    return str(key.get("title") or TYPE_NAMES.get(kind, kind))
