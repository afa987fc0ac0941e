"""Converts a v1 config, and says what became of each of its keys."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from groundcrew.agents import prompts
from groundcrew.foundation import jsonc
from groundcrew.foundation.errors import CrewError
from groundcrew.setup.v1 import syntax
from groundcrew.setup.v1.agents import convert_agents, report_placeholders
from groundcrew.setup.v1.conversion import Conversion, Key, Note, dotted

_PATHS: dict[Key, Key] = {
    ("workspace", "projectDir"): ("workspace", "baseDirectory"),
    ("workspace", "worktreeDir"): ("workspace", "worktreeDirectory"),
    ("logging", "file"): ("logging", "file"),
}
_TASK_PLACEHOLDER = re.compile(r"\{\{\s*task\s*\}\}")


def convert_file(file: Path, destination: Path) -> tuple[dict[str, Any], list[Note]]:
    """The settings for a config at `destination`. The base directory may be missing from them."""
    conversion = Conversion(syntax.read(file))

    def anchored(path: object) -> object:
        """A relative path must still mean the same place from where the new file is."""
        if not isinstance(path, str) or path.startswith("~") or file.parent == destination.parent:
            return path
        return os.path.normpath(file.parent / path)

    for old, new in _PATHS.items():
        conversion.carry(old, new, anchored(conversion.take(old)))
    _convert_hooks(conversion)
    _convert_sources(conversion)
    convert_agents(conversion)
    _convert_presenter(conversion)
    readable = [anchored(path) for _, path in conversion.take_items(("local", "readOnlyDirs"))]
    conversion.carry(
        ("local", "readOnlyDirs"), ("sandbox", "readOnlyDirectories"), readable or None
    )
    conversion.drop("local", conversion.take(("local",)), "v2 brings its own sandbox")
    _convert_prompt(conversion, file, anchored)
    for section in ("git", "orchestrator"):
        if isinstance(keys := conversion.peek((section,)), dict):
            for key in [(section, name) for name in keys]:
                conversion.carry(key, key, conversion.take(key))
    conversion.drop_the_rest()
    return conversion.new, conversion.notes


def _convert_hooks(conversion: Conversion) -> None:
    general = ("defaults", "hooks", "prepareWorktree")
    conversion.carry(general, ("workspace", "prepareWorktree"), conversion.take(general))

    known = ("workspace", "knownRepositories")
    if conversion.peek(known) is not None:
        conversion.note(
            "dropped", dotted(known), "every clone under the base directory can be used"
        )
    for label, repo in conversion.take_items(known):
        if not isinstance(repo, dict):
            continue
        name, hooks = conversion.literal(f"{label}.name", repo.pop("name", None)), repo.get("hooks")
        if isinstance(name, str) and isinstance(hooks, dict):
            old = f"{label}.hooks.prepareWorktree"
            new = ("workspace", "repositories", name, "prepareWorktree")
            hook = conversion.literal(old, hooks.pop("prepareWorktree", None))
            if hook is not None and conversion.put(old, new, hook):
                conversion.note("moved", old, f"now {dotted(new)}")
        conversion.drop(label, repo, "v2 has no such setting")


def _convert_sources(conversion: Conversion) -> None:
    kept = []
    if conversion.peek(("sources",)) in (None, []):
        kept.append({"kind": "linear"})
        conversion.note("kept", "source linear", "v1 used it when no source was listed")
    for label, source in conversion.take_items(("sources",)):
        if new := _convert_source(conversion, label, source):
            kept.append(new)
    if kept:
        conversion.put("sources", ("sources",), kept)


def _convert_source(conversion: Conversion, label: str, source: object) -> dict[str, str] | None:
    if not isinstance(source, dict):
        conversion.note("dropped", label, "it is not an object")
        return None
    given = {
        key: conversion.literal(f"{label}.{key}", source.pop(key, None)) for key in ("kind", "name")
    }
    new = {key: value for key, value in given.items() if value and isinstance(value, str)}
    name = new.get("name", new.get("kind"))
    if "kind" not in new:
        conversion.note("dropped", label, "its kind is not written out")
    elif new["kind"] == "shell":
        detail = (
            f'"{name}" has the kind shell; its commands belong in a source bundle now, '
            "which `crew source new NAME` starts for you"
        )
        conversion.note("dropped", label, detail)
    elif source.pop("enabled", True) is False:
        conversion.note("dropped", label, f'"{name}" was not enabled')
    else:
        conversion.note("kept", f"source {name}", f"of kind {new['kind']}")
        conversion.drop(label, source, "a v2 source takes its settings from its `environment`")
        return new
    return None


def _convert_presenter(conversion: Conversion) -> None:
    kind = conversion.take(("workspaceKind",))
    if kind is not None:
        conversion.carry(("workspaceKind",), ("presenter",), "tmux")
    if kind not in (None, "tmux"):
        conversion.note("changed", "presenter", f'from "{kind}" to "tmux", the only one there is')


def _convert_prompt(
    conversion: Conversion, file: Path, anchored: Callable[[object], object]
) -> None:
    inline, in_file = ("prompts", "initial"), ("prompts", "promptFile")
    label, template, path = dotted(inline), conversion.take(inline), conversion.take(in_file)
    if template is not None:
        conversion.drop(dotted(in_file), path, f"{label} is set as well")
        path = None
    elif isinstance(path, str):
        label = dotted(in_file)
        with suppress(CrewError):  # doctor names a file that cannot be read
            template = jsonc.read_text(file.parent / os.path.expanduser(path))
    if isinstance(template, str):
        report_placeholders(conversion, label, template, {*prompts.PLACEHOLDERS, "task"})
        template, renamed = _TASK_PLACEHOLDER.subn("{{id}}", template)
        if renamed:
            conversion.note("changed", label, "{{task}} is now {{id}}")
        if renamed and path:
            # The file is the user's, and v1 may still be reading it.
            conversion.note(
                "moved", label, f"{path} is left alone; its text is now {dotted(inline)}"
            )
            path = None
    if path is None:
        conversion.carry(inline, inline, template)
    else:
        conversion.carry(in_file, in_file, anchored(path))
