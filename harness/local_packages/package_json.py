"""Writing overrides into the text of a package.json, and taking them out again.

What was replaced is recorded in the file itself, so it outlives `.packs/` and follows the file
through a stash or a change of branch.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal

import msgspec

from . import json_text
from .archives import is_copy
from .installer import value_at

RECORD = "crewspecLocalPackages"
DIRECT = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


class _Change(msgspec.Struct, omit_defaults=True):
    at: tuple[str, ...]
    was: str | None = None


class _Record(msgspec.Struct):
    version: Literal[1]
    changes: list[_Change]


def parse(text: str) -> dict[str, Any]:
    manifest = json.loads(text)
    if not isinstance(manifest, dict):
        raise ValueError("it must hold an object")
    for key in (*DIRECT, "overrides", "resolutions"):
        if not isinstance(manifest.get(key, {}), dict):
            raise ValueError(f'"{key}" must be an object')
    return manifest


def with_overrides(
    text: str, specs: Mapping[str, str], section: str = "overrides", depend_on: Collection[str] = ()
) -> str:
    """Point every mention of each package at its spec. The text must hold no overrides of ours.

    Those of `depend_on` that are no direct dependency become one for development, which leaves
    what a production install gets as it was.
    """
    manifest = parse(text)
    places = [(path, name) for name in specs for path in _places(manifest, section, name)]
    direct = {name for key in DIRECT for name in manifest.get(key, {})}
    places += [(("devDependencies", name), name) for name in sorted({*depend_on} - direct)]
    changes = []
    for key in dict.fromkeys(path[0] for path, _ in places if path[0] not in manifest):
        changes.append(_Change((key,)))
        text = json_text.put(text, [key], {})
    for path, name in places:
        changes.append(_Change(path, value_at(manifest, path)))
        text = json_text.put(text, path, specs[name])
    return json_text.put(text, [RECORD], msgspec.to_builtins(_Record(1, changes)))


def without_overrides(text: str) -> str:
    """Undo `with_overrides`, except where the user has since written a value of their own."""
    manifest = parse(text)
    if RECORD not in manifest:
        return text
    for change in reversed(msgspec.convert(manifest[RECORD], _Record).changes):
        value = value_at(json.loads(text), change.at)
        if value == {} or is_copy(value):
            if change.was is None:
                text = json_text.remove(text, change.at)
            else:
                text = json_text.put(text, change.at, change.was)
    return json_text.remove(text, [RECORD])


def _places(manifest: dict[str, Any], section: str, name: str) -> Iterator[tuple[str, ...]]:
    # npm refuses an override that disagrees with a direct dependency.
    yield from ((key, name) for key in DIRECT if name in manifest.get(key, {}))
    overrides = manifest.get(section, {})
    yield from _rules_for(name, overrides, (section,))
    if name not in overrides:
        yield section, name


def _rules_for(name: str, rules: dict[str, Any], at: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The user's own rules for the package: a nested or versioned one would win over ours."""
    for key, rule in rules.items():
        if key == name or key.startswith(f"{name}@"):
            yield (*at, key, ".") if isinstance(rule, dict) else (*at, key)
        if isinstance(rule, dict):
            yield from _rules_for(name, rule, (*at, key))
