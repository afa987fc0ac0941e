"""Converts a v1 config, and says what became of each of its keys."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from groundcrew import jsonc
from groundcrew.errors import CrewError
from groundcrew.setup import placeholders, v1_syntax
from groundcrew.setup.v1_agents import convert_agents, report_placeholders
from groundcrew.setup.v1_ledger import Key, Ledger, Note, dotted

_PATHS: dict[Key, Key] = {
    ("workspace", "projectDir"): ("workspace", "baseDirectory"),
    ("workspace", "worktreeDir"): ("workspace", "worktreeDirectory"),
    ("logging", "file"): ("logging", "file"),
}
_TASK_PLACEHOLDER = re.compile(r"\{\{\s*task\s*\}\}")


def convert(file: Path, destination: Path) -> tuple[dict[str, Any], list[Note]]:
    """The settings for a config at `destination`. The base directory may be missing from them."""
    ledger = Ledger(v1_syntax.read(file))

    def anchored(path: object) -> object:
        """A relative path must still mean the same place from where the new file is."""
        if not isinstance(path, str) or path.startswith("~") or file.parent == destination.parent:
            return path
        return os.path.normpath(file.parent / path)

    for old, new in _PATHS.items():
        ledger.carry(old, new, anchored(ledger.take(old)))
    _convert_hooks(ledger)
    _convert_sources(ledger)
    convert_agents(ledger)
    _convert_presenter(ledger)
    readable = [anchored(path) for _, path in ledger.take_items(("local", "readOnlyDirs"))]
    ledger.carry(("local", "readOnlyDirs"), ("sandbox", "readOnlyDirectories"), readable or None)
    ledger.drop("local", ledger.take(("local",)), "v2 brings its own sandbox")
    _convert_prompt(ledger, file, anchored)
    for section in ("git", "orchestrator"):
        if isinstance(keys := ledger.peek((section,)), dict):
            for key in [(section, name) for name in keys]:
                ledger.carry(key, key, ledger.take(key))
    ledger.drop_the_rest()
    return ledger.new, ledger.notes


def _convert_hooks(ledger: Ledger) -> None:
    general = ("defaults", "hooks", "prepareWorktree")
    ledger.carry(general, ("workspace", "prepareWorktree"), ledger.take(general))

    known = ("workspace", "knownRepositories")
    if ledger.peek(known) is not None:
        ledger.note("dropped", dotted(known), "every clone under the base directory can be used")
    for label, repo in ledger.take_items(known):
        if not isinstance(repo, dict):
            continue
        name, hooks = ledger.literal(f"{label}.name", repo.pop("name", None)), repo.get("hooks")
        if isinstance(name, str) and isinstance(hooks, dict):
            old = f"{label}.hooks.prepareWorktree"
            new = ("workspace", "repositories", name, "prepareWorktree")
            hook = ledger.literal(old, hooks.pop("prepareWorktree", None))
            if hook is not None and ledger.put(old, new, hook):
                ledger.note("moved", old, f"now {dotted(new)}")
        ledger.drop(label, repo, "v2 has no such setting")


def _convert_sources(ledger: Ledger) -> None:
    kept = []
    if ledger.peek(("sources",)) in (None, []):
        kept.append({"kind": "linear"})
        ledger.note("kept", "source linear", "v1 used it when no source was listed")
    for label, source in ledger.take_items(("sources",)):
        if new := _convert_source(ledger, label, source):
            kept.append(new)
    if kept:
        ledger.put("sources", ("sources",), kept)


def _convert_source(ledger: Ledger, label: str, source: object) -> dict[str, str] | None:
    if not isinstance(source, dict):
        ledger.note("dropped", label, "it is not an object")
        return None
    given = {
        key: ledger.literal(f"{label}.{key}", source.pop(key, None)) for key in ("kind", "name")
    }
    new = {key: value for key, value in given.items() if value and isinstance(value, str)}
    name = new.get("name", new.get("kind"))
    if "kind" not in new:
        ledger.note("dropped", label, "its kind is not written out")
    elif new["kind"] == "shell":
        detail = (
            f'"{name}" has the kind shell; its commands belong in a source bundle now, '
            "which `crew source new NAME` starts for you"
        )
        ledger.note("dropped", label, detail)
    elif source.pop("enabled", True) is False:
        ledger.note("dropped", label, f'"{name}" was not enabled')
    else:
        ledger.note("kept", f"source {name}", f"of kind {new['kind']}")
        ledger.drop(label, source, "a v2 source takes its settings from its `environment`")
        return new
    return None


def _convert_presenter(ledger: Ledger) -> None:
    kind = ledger.take(("workspaceKind",))
    if kind is not None:
        ledger.carry(("workspaceKind",), ("presenter",), "tmux")
    if kind not in (None, "tmux"):
        ledger.note("changed", "presenter", f'from "{kind}" to "tmux", the only one there is')


def _convert_prompt(ledger: Ledger, file: Path, anchored: Callable[[object], object]) -> None:
    inline, in_file = ("prompts", "initial"), ("prompts", "promptFile")
    label, template, path = dotted(inline), ledger.take(inline), ledger.take(in_file)
    if template is not None:
        ledger.drop(dotted(in_file), path, f"{label} is set as well")
        path = None
    elif isinstance(path, str):
        label = dotted(in_file)
        with suppress(CrewError):  # doctor names a file that cannot be read
            template = jsonc.read_text(file.parent / os.path.expanduser(path))
    if isinstance(template, str):
        report_placeholders(ledger, label, template, {*placeholders.OF_A_PROMPT, "task"})
        template, renamed = _TASK_PLACEHOLDER.subn("{{id}}", template)
        if renamed:
            ledger.note("changed", label, "{{task}} is now {{id}}")
        if renamed and path:
            # The file is the user's, and v1 may still be reading it.
            ledger.note("moved", label, f"{path} is left alone; its text is now {dotted(inline)}")
            path = None
    if path is None:
        ledger.carry(inline, inline, template)
    else:
        ledger.carry(in_file, in_file, anchored(path))
