"""What removal saves of a confined task's private home."""

import os
from pathlib import Path

from groundcrew.foundation import placeholders, places, untrusted
from groundcrew.foundation.places import TASK_HOME
from groundcrew.workspace import generated
from groundcrew.workspace.dirt import Dirt

FOLDERS = frozenset({TASK_HOME, str(places.beside_home(Path(TASK_HOME)))})


def work_in(workspace: Path) -> list[str]:
    """Tools keep their caches and logins under hidden names, and on macOS in `Library`."""
    if not untrusted.is_folder(workspace, TASK_HOME):
        return []
    home = workspace / TASK_HOME
    names = [name for name in os.listdir(home) if not name.startswith(".") and name != "Library"]
    if not names:
        return []
    ours = set(placeholders.untouched(home))
    kept = generated.sort(home, None, Dirt(ignored=names), ()).kept
    is_file = [path for path in kept if (home / path).is_symlink() or (home / path).is_file()]
    return [f"{TASK_HOME}/{path}" for path in is_file if path not in ours]
