"""Works out a first config, from answers, from what is on this machine or from a v1 config."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from groundcrew.config import load, locate, schema, secrets
from groundcrew.config.model import PRESET_NAMES, Config, Settings
from groundcrew.foundation import files, places
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.questions import Questions
from groundcrew.foundation.text import abbreviated, count
from groundcrew.setup import base_directory
from groundcrew.setup.v1.conversion import Note
from groundcrew.sources import bundles
from groundcrew.sources.backlog import Backlog

SCHEMA_FILE = "crew.config.schema.json"

# No braces here: a reader may take the first one for the start of the JSON.
_HEADER = """\
// The settings of crew: JSON, with comments and trailing commas allowed.
// Your editor can complete and explain every key from the schema. `crew doctor` checks the result.
"""


class Draft(msgspec.Struct, frozen=True):
    config: Config
    text: str
    converted_from: Path | None = None
    notes: list[Note] = []


def destination(*, local: bool) -> Path:
    if local:
        _refuse_inside_workspace(locate.local_file())
        return locate.local_file()
    named = locate.named_file()
    return named if named and not locate.is_v1(named) else locate.global_file()


def find_v1() -> Path | None:
    named = locate.named_file()
    old = named if named and locate.is_v1(named) else locate.find_v1()
    if old:
        _refuse_inside_workspace(old)
    return old


def accept(file: Path) -> Config:
    config = load.load(file)
    locate.accept(file)
    return config


def interview(file: Path, ask: Questions) -> Draft:
    document: dict[str, Any] = {
        "workspace": {"baseDirectory": _choose_base(ask)},
        "sources": _choose_sources(ask),
    }
    # With none installed yet the key is left out, so that they are detected once they are.
    if found := list(load.detect_agents().profiles):
        question, default = "Which agent takes the tasks that name none?", found[0]
        if len(found) > 1:
            [default] = ask.choose(question, dict.fromkeys(found, ""), [default], several=False)
        document["agents"] = {"default": default, "profiles": {name: {} for name in found}}
    return _draft(file, document)


def convert(old: Path, file: Path) -> Draft:
    from groundcrew.setup.v1.convert import convert_file

    document, notes = convert_file(old, file)
    workspace = document.setdefault("workspace", {})
    if "baseDirectory" not in workspace:
        workspace["baseDirectory"] = guess = abbreviated(base_directory.guess_base())
        notes.append(Note("review", "workspace.baseDirectory", f"{guess} is a guess"))
    if "sources" not in document:
        document["sources"] = _choose_sources(Questions(take_defaults=True))
        kinds = ", ".join(source["kind"] for source in document["sources"])
        notes.append(Note("review", "sources", f"none could be kept, so the config has {kinds}"))
    try:
        return msgspec.structs.replace(_draft(file, document), converted_from=old, notes=notes)
    except CrewError as error:
        raise CrewError(f"nothing was written. Converting {old} would give {error}") from None


def write(draft: Draft, *, local: bool) -> Path | None:
    """Returns where the config that it replaces was put, if there was one."""
    file, backup = draft.config.file, None
    with suppress(OSError):  # `still_to_do` says so
        draft.config.base_directory.mkdir(parents=True, exist_ok=True)
    if file.exists():
        backup = _unused_backup_name(file)
        files.write_atomically(backup, file.read_bytes())
    files.write_atomically(file.with_name(SCHEMA_FILE), schema.render().encode(), mode=0o644)
    # Through a link, which is how a config kept with one's dotfiles gets here.
    files.write_atomically(file.resolve(), draft.text.encode())
    if local:
        locate.accept(file)
    return backup


def summary(config: Config) -> dict[str, str]:
    base = config.base_directory
    return {
        "Clones": f"{base} ({count(len(base_directory.clones_in(base)), 'repo')})",
        "Sources": ", ".join(source.source_name for source in config.sources) or "none",
        "Agents": ", ".join(config.agents.profiles) or "none found",
    }


def still_to_do(config: Config) -> Iterator[str]:
    if (named := locate.named_file()) and named != config.file:
        yield f"Unset GROUNDCREW_CONFIG: while it names {named}, this config is not used."
    if not config.base_directory.is_dir():
        yield f"{config.base_directory} cannot be created. Correct workspace.baseDirectory."
    if not config.agents.profiles:
        yield f"Install {' or '.join(PRESET_NAMES)}, or add your own agent to agents.profiles."
    for source in Backlog(config).sources.values():
        if not (source.bundle and (manifest := source.bundle.manifest)):
            continue
        for name in sorted(set(manifest.secrets) - set(secrets.lookup(manifest.secrets))):
            yield (
                f"For {source.name}, set {name} in your environment, or as {name}=... in "
                f"{places.secrets_file()} (mode 0600)."
            )
        for name, hint in manifest.setup.items():
            if name not in manifest.secrets and not source.environment.get(name):
                yield f'For {source.name}, set {name} in its "environment" in the config: {hint}'
        if source.settings.kind == load.DEFAULT_SOURCE and "TODO_FILE" in source.environment:
            repo = next(iter(base_directory.clones_in(config.base_directory)), "NAME")
            yield f"Add a task to {source.environment['TODO_FILE']}: Fix the typos repo:{repo}"
    yield "Check the setup with `crew doctor`, then run `crew start --watch`."


def _choose_base(ask: Questions) -> str:
    question, offered = "Which folder holds your clones?", base_directory.guess_base()
    while True:
        answer = os.path.expandvars(ask.text(question, abbreviated(offered)).strip("'\""))
        base = Path(os.path.abspath(os.path.expanduser(answer)))
        if base == offered or base_directory.clones_in(base):
            return abbreviated(base)
        question, offered = "That folder holds no clone. Name another, or Enter keeps it", base


def _choose_sources(ask: Questions) -> list[dict[str, Any]]:
    found = bundles.SOURCES.discover()
    usable = {bundle.name: bundle.manifest for bundle in found if bundle.manifest}
    own = [bundle.name for bundle in found if bundle.manifest and bundle.origin == "user"]
    default = list(dict.fromkeys(own)) or [load.DEFAULT_SOURCE]
    options = {name: manifest.description or "" for name, manifest in usable.items()}
    sources: list[dict[str, Any]] = []
    for kind in ask.choose("Where do tasks come from?", options, default, several=True):
        # The default is not usable if a broken bundle of the user's overrides it.
        given = _ask_settings(ask, kind, usable[kind]) if kind in usable else {}
        sources.append({"kind": kind, "environment": given} if given else {"kind": kind})
    return sources


def _ask_settings(ask: Questions, kind: str, manifest: bundles.Manifest) -> dict[str, str]:
    answers = {
        name: ask.text(f"{name} for {kind} ({hint})", os.environ.get(name, ""))
        for name, hint in manifest.setup.items()
        if name not in manifest.secrets
    }
    return {name: value for name, value in answers.items() if value}


def _draft(file: Path, document: dict[str, Any]) -> Draft:
    ordered = {key: document[key] for key in Settings.__struct_encode_fields__ if key in document}
    whole = {"$schema": f"./{SCHEMA_FILE}"} | ordered
    config = load.complete(file, msgspec.convert(whole, Settings))
    return Draft(config, f"{_HEADER}{json.dumps(whole, indent=2, ensure_ascii=False)}\n")


def _refuse_inside_workspace(file: Path) -> None:
    if workspace := locate.enclosing_workspace(file.parent):
        raise CrewError(
            f"{file} is inside the workspace {workspace}, where an agent can write, so it cannot "
            "be a config. Run `crew init` from another folder."
        )


def _unused_backup_name(file: Path) -> Path:
    backup, number = file.with_name(f"{file.name}.bak"), 1
    while backup.exists():
        number += 1
        backup = file.with_name(f"{file.name}.bak{number}")
    return backup
