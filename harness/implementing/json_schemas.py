"""The contract's formats as JSON Schemas, made from the types that the scenarios check with."""

import msgspec

from ..crew import protocol, schemas
from ..world.files import Json

DIALECT = "https://json-schema.org/draft/2020-12/schema"
FILES: dict[str, type[msgspec.Struct]] = {
    "record": schemas.RunRecord,
    "marker": schemas.Marker,
    "verdicts": schemas.Verdicts,
    "log-line": schemas.LogLine,
    "manifest": protocol.Manifest,
}
ANSWERS: dict[str, type[msgspec.Struct]] = {
    "list": protocol.TaskList,
    "get": protocol.OneTask,
    "update": protocol.UpdateResult,
}


def definitions(*shapes: type[msgspec.Struct]) -> dict[str, Json]:
    """By name: these, and the objects inside them."""
    _, found = msgspec.json.schema_components(shapes, ref_template="#/$defs/{name}")
    for definition in found.values():
        for key in definition["properties"].values():
            key.pop("default", None)  # ours stand for "left out", and may not be valid values
    return found


def _of(shape: type[msgspec.Struct]) -> Json:
    inner = definitions(shape)
    outer = inner.pop(shape.__name__) | schemas.RULES.get(shape, {})
    return outer | ({"$defs": inner} if inner else {})


def _answer(data: type[msgspec.Struct]) -> Json:
    def form(ok: bool, key: str, shape: type[msgspec.Struct]) -> Json:
        keys = {"ok": {"const": ok}, key: {"$ref": f"#/$defs/{shape.__name__}"}}
        return {"type": "object", "properties": keys, "required": list(keys)}

    return {
        "oneOf": [form(True, "data", data), form(False, "error", protocol.Failure)],
        "$defs": definitions(data, protocol.Failure),
    }


def by_name() -> dict[str, Json]:
    found = {name: _of(shape) for name, shape in FILES.items()}
    for command, request in schemas.REQUESTS.items():
        found[f"{command}-request"] = _of(request)
        found[f"{command}-answer"] = _answer(ANSWERS[command])
    return {name: {"$schema": DIALECT, **schema, "title": name} for name, schema in found.items()}
