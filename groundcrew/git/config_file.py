"""Writes a whole config file of git's. `git config` would take a process for each key."""

import os
from collections.abc import Iterable
from pathlib import Path

from groundcrew.foundation import untrusted


def write(folder: Path, name: str, settings: Iterable[tuple[str, str]]) -> None:
    lines, current = [], None
    for key, value in settings:
        section, _, variable = key.rpartition(".")
        if section != current:
            kind, has_subsection, subsection = section.partition(".")
            lines.append(f"[{kind} {quoted(subsection)}]" if has_subsection else f"[{kind}]")
            current = section
        lines.append(f"\t{variable} = {quoted(value)}")
    untrusted.write(folder, name, os.fsencode("\n".join([*lines, ""])), mode=0o666)


def quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'
