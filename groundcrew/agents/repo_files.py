"""The files in which a repo instructs agents. An agent may have changed them into links."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from groundcrew.agents.model import Launch
from groundcrew.foundation import files, untrusted

_MAX_BYTES = 1 << 20


def text(launch: Launch, file: Path) -> str:
    """Empty if it is absent, or leads out of the workspace."""
    workspace = Path(os.path.realpath(launch.workspace))
    with suppress(OSError, ValueError):
        relative = Path(os.path.realpath(file)).relative_to(workspace)
        with untrusted.open_below(workspace, str(relative)) as opened:
            return opened.read(_MAX_BYTES).decode("utf-8-sig", errors="replace")
    return ""


def instructions(launch: Launch, folders: Iterable[Path], choices: Sequence[str]) -> list[str]:
    """The first of those files that each folder has, under a heading that says whose it is."""
    found = []
    for folder in folders:
        if content := next(filter(None, (text(launch, folder / name) for name in choices)), None):
            found.append(f"# Instructions for {folder}\n\n{content}")
    return found


def beyond_start(launch: Launch, name: str) -> dict[Path, str]:
    """That file's text in each project but the one that the CLI starts in."""
    return {it: text(launch, it / name) for it in launch.projects if it != launch.cwd}


def users_text(file: Path) -> str:
    """For a file that no agent can write."""
    return files.read(file).decode("utf-8-sig", errors="replace")


def setting(document: str, *keys: str) -> Any:
    """From JSON, which may have comments. None if it is not there."""
    if not document:
        return None
    import pyjson5

    with suppress(pyjson5.Json5Exception, LookupError, TypeError):
        value = pyjson5.decode(document)
        for key in keys:
            value = value[key]
        return value
    return None


def listed(document: str, *keys: str) -> list[str]:
    found = setting(document, *keys)
    return [entry for entry in found if isinstance(entry, str)] if isinstance(found, list) else []
