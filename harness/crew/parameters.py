"""The types of what crew's steps take: closed sets by name, and YAML by the contract's shapes."""

from collections.abc import Iterator
from typing import Any, get_args

from msgspec import inspect

from ..gherkin.parameters import AtLeast, OneOf, ParameterType
from ..gherkin.spelling import slip_for
from ..strict_yaml import BadYaml, parse_yaml
from ..world import parameters
from .agent_script import ACTIONS
from .schemas import Claimed, Completed, Outcome, Progress, RunRecord, SkipReason
from .sources import COMMANDS

EVENTS = (Claimed, Progress, Completed)
EVENT_TYPE = OneOf(str(event.__struct_config__.tag) for event in EVENTS)

TYPES: dict[str, ParameterType] = {
    **parameters.TYPES,
    "outcome": OneOf(get_args(Outcome)),
    "skip_reason": OneOf(get_args(SkipReason)),
    "source_command": OneOf(COMMANDS),
    "action": OneOf(ACTIONS),
    **dict.fromkeys(("event_type", "event_types"), EVENT_TYPE),
    **dict.fromkeys(("blocked", "terminal"), OneOf(("yes", "no"), any_case=True)),
    **dict.fromkeys(("times", "launch"), AtLeast(1)),
}


def read_record(text: str) -> Any:
    return _read_part_of(text, RunRecord)


def read_event(text: str) -> Any:
    return _read_part_of(text, *EVENTS)


def _read_part_of(text: str, *shapes: type) -> Any:
    wanted = parse_yaml(text)
    for key, problem in _mistakes(wanted, list(inspect.multi_type_info(shapes))):
        lines = [number for number, line in enumerate(text.split("\n")) if f"{key}:" in line]
        raise BadYaml(problem, min(lines, default=None))
    return wanted


def _mistakes(wanted: Any, shapes: list[inspect.Type], key: str = "") -> Iterator[tuple[str, str]]:
    """Each with its key. An implementation may add keys, so only a near miss is a mistake."""
    shapes = [each for shape in shapes for each in _alternatives(shape)]
    if isinstance(wanted, dict):
        fields = _fields_of(shapes)
        for name, value in wanted.items():
            if meant := slip_for(str(name), fields):
                yield name, f'unknown key "{name}"; did you mean "{meant}"?'
            yield from _mistakes(value, fields.get(name, []), name)
    elif isinstance(wanted, list):
        items = [shape.item_type for shape in shapes if isinstance(shape, inspect.ListType)]
        for item in wanted:
            yield from _mistakes(item, items, key)
    elif isinstance(wanted, str):
        words = [str(word) for shape in shapes for word in getattr(shape, "values", [])]
        if words and (mistake := OneOf(words).mistake(wanted)):
            yield key, f"{key}: {mistake}"


def _alternatives(shape: inspect.Type) -> list[inspect.Type]:
    if isinstance(shape, inspect.Metadata):
        return _alternatives(shape.type)
    if isinstance(shape, inspect.UnionType):
        return [each for member in shape.types for each in _alternatives(member)]
    return [shape]


def _fields_of(shapes: list[inspect.Type]) -> dict[str, list[inspect.Type]]:
    fields: dict[str, list[inspect.Type]] = {}
    for shape in shapes:
        if isinstance(shape, inspect.StructType):
            for field in shape.fields:
                fields.setdefault(field.encode_name, []).append(field.type)
            if shape.tag_field:
                fields.setdefault(shape.tag_field, []).append(
                    inspect.LiteralType((str(shape.tag),))
                )
    return fields
