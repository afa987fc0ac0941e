"""The file that tells a command inside a workspace which task it is in.

An agent can rewrite it, so it never decides what the host runs or deletes.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from groundcrew.config.locate import MARKER_PATH
from groundcrew.foundation import files, places, untrusted
from groundcrew.workspace.model import Workspace

FOLDER = MARKER_PATH.partition("/")[0]
NOTES = f"{FOLDER}/notes"
# Where a worktree is checked out before it is moved into place: a confined agent cannot write here.
STAGING = f"{FOLDER}/staging"


class Marker(msgspec.Struct, frozen=True, rename="camel"):
    version: int
    task_id: str
    branch: str
    repos: list[str]
    # The state folder that has its run.
    state_directory: str | None = None


def read(directory: Path) -> Marker | None:
    return files.decode_json(_stored(directory), Marker)


def write(workspace: Workspace, repos: Sequence[str]) -> None:
    """Makes the workspace's folder if need be, and keeps keys that are not ours."""
    kept = files.decode_json(_stored(workspace.directory), dict[str, object]) or {}
    state = bytes(places.state_home()).decode(errors="replace")
    ours = msgspec.to_builtins(Marker(1, workspace.task_id, workspace.branch, list(repos), state))
    workspace.directory.mkdir(parents=True, exist_ok=True)
    encoded = msgspec.json.format(msgspec.json.encode(kept | ours))
    untrusted.write(workspace.directory, MARKER_PATH, encoded + b"\n")


def write_note(workspace: Workspace, name: str, text: str) -> Path:
    """A file for the agent to read. It is crew's own, so removal does not save it."""
    untrusted.write(workspace.directory, f"{NOTES}/{name}", text.encode())
    return workspace.directory / NOTES / name


def _stored(directory: Path) -> bytes:
    if not untrusted.is_folder(directory, FOLDER):
        return b""
    return untrusted.read(directory / MARKER_PATH) or b""
