"""Writes a small working source bundle for a person to make their own."""

import json
import re
from pathlib import Path

from groundcrew.foundation import places
from groundcrew.foundation.errors import CrewError
from groundcrew.sources.bundles import SOURCES

_SCRIPT = Path(__file__).with_name("source_template") / "source.py"
_COMMANDS = ("list", "get", "update")
_FIRST_TASK = {
    "id": "HELLO-1",
    "title": "Say hello",
    "description": "This task tries out a new source. Change nothing, and report it as delivered.",
}


def create(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise CrewError(
            f'"{name}" cannot name a source. Use up to 40 letters, digits, "-" and "_", '
            "starting with a letter or digit."
        )
    folder = places.user_sources() / name
    taken = next((bundle.folder for bundle in SOURCES.discover() if bundle.name == name), folder)
    if taken.exists():
        raise CrewError(f'a bundle named "{name}" exists already, in {taken}. Pick another name.')

    folder.mkdir(parents=True)
    script = folder / _SCRIPT.name
    script.write_bytes(_SCRIPT.read_bytes())
    script.chmod(0o755)
    for command in _COMMANDS:
        (folder / command).symlink_to(script.name)
    manifest = {
        "protocolVersion": 1,
        "description": "The tasks in the bundle's tasks.json",
        "commands": {command: command for command in _COMMANDS},
        "prerequisites": ["python3"],
        "secrets": [],
        "network": [],
    }
    for file, content in (("tasks.json", [_FIRST_TASK]), (SOURCES.manifest_name, manifest)):
        (folder / file).write_text(json.dumps(content, indent=2) + "\n")
    return folder
