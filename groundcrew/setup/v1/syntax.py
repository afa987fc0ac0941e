"""Reads the literal values of a v1 config. The file is a program, so it is parsed and never run."""

import re
from pathlib import Path

import msgspec
import pyjson5
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from groundcrew.foundation import jsonc
from groundcrew.foundation.errors import CrewError

MAX_DEPTH = 50

# These only tell the type checker something; the value is their first part.
_WRAPPERS = {
    "as_expression",
    "non_null_expression",
    "parenthesized_expression",
    "satisfies_expression",
}
_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
_CODE_POINT_OR_ESCAPE = re.compile(r'\\u\{([0-9a-fA-F]+)\}|\\.|["\n]', re.DOTALL)
_WAY_OUT = "or move the file away and run `crew init` for a new config."


class Computed(msgspec.Struct, frozen=True):
    """Stands for a value that only running the file would tell."""

    line: int


def read(file: Path) -> dict[str, object]:
    """The exported object. A spread, computed key or later change gets a key in brackets."""
    parser = Parser(Language(tree_sitter_typescript.language_typescript()))
    program = parser.parse(jsonc.read_text(file).encode()).root_node
    if program.has_error:
        line = _line(_first_error(program))
        raise CrewError(f"{file}:{line}: this is not valid TypeScript. Correct it, {_WAY_OUT}")
    exported, name = _exported(program)
    config = _value(exported, 0) if exported else None
    if not isinstance(config, dict):
        raise CrewError(
            f"{file} has no `export default {{ ... }}` that can be read without running it. "
            f"Write the settings out in that form, {_WAY_OUT}"
        )
    for statement in _parts(program):
        changes = statement.type in ("expression_statement", "if_statement") and name
        if changes and re.search(rf"(?<![\w$.]){re.escape(name)}(\.\w|\[|,)", _text(statement)):
            config[_excerpt(statement)] = Computed(_line(statement))
    return config


def _first_error(node: Node) -> Node:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node


def _exported(program: Node) -> tuple[Node | None, str]:
    """The value, and the name of the constant that holds it, if one does."""
    constants: dict[str, Node | None] = {}
    exported = None
    for statement in _parts(program):
        if statement.type == "export_statement":
            exported = statement.child_by_field_name("value") or exported
        declaration = statement.child_by_field_name("declaration") or statement
        if declaration.type in ("lexical_declaration", "variable_declaration"):
            for each in _parts(declaration):
                constants[_text(_parts(each)[0])] = each.child_by_field_name("value")
        elif statement.type == "expression_statement":
            expression = _parts(statement)[0]
            if _text(expression.child_by_field_name("left")) == "module.exports":
                exported = expression.child_by_field_name("right")
    name = _text(_unwrapped(exported)) if exported else ""
    return (constants[name], name) if name in constants else (exported, "")


def _value(node: Node, depth: int) -> object:
    node = _unwrapped(node)
    if depth > MAX_DEPTH:
        return Computed(_line(node))
    match node.type:
        case "object":
            return dict(_member(part, depth + 1) for part in _parts(node))
        case "array":
            return [_value(part, depth + 1) for part in _parts(node)]
        case "string" | "template_string":
            return _string(node)
        case "number":
            return _number(node)
    return _KEYWORDS.get(node.type, Computed(_line(node)))


def _member(node: Node, depth: int) -> tuple[str, object]:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if key and value and key.type != "computed_property_name":
        return str(_string(key) if key.type == "string" else _text(key)), _value(value, depth)
    if node.type == "shorthand_property_identifier":
        return _text(node), Computed(_line(node))
    return _excerpt(key or node), Computed(_line(node))


def _excerpt(node: Node) -> str:
    return f"({_text(node).splitlines()[0][:40]})"


def _string(node: Node) -> str | Computed:
    if any(part.type == "template_substitution" for part in _parts(node)):
        return Computed(_line(node))
    try:
        return str(pyjson5.decode(f'"{_CODE_POINT_OR_ESCAPE.sub(_as_json5, _text(node)[1:-1])}"'))
    except (pyjson5.Json5Exception, ValueError):
        return Computed(_line(node))


def _as_json5(found: re.Match[str]) -> str:
    """JSON5 has every escape of JavaScript but `\\u{...}`, and no raw line breaks."""
    if found[1]:
        return pyjson5.encode(chr(int(found[1], 16)))[1:-1]
    return {'"': '\\"', "\n": "\\n"}.get(found[0], found[0])


def _number(node: Node) -> int | float | Computed:
    try:
        number = float(pyjson5.decode(_text(node).replace("_", "")))
    except pyjson5.Json5Exception:
        return Computed(_line(node))
    return int(number) if number.is_integer() else number


def _unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS:
        node = _parts(node)[0]
    return node


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _line(node: Node) -> int:
    return node.start_point[0] + 1
