"""Gives a worktree the files of the clone without which git would skip its hooks."""

import os
import re
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.git import hooks
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.prepare import copy_from_clone

# People keep these out of git when the hooks are theirs alone.
_MANAGERS_SETTINGS = re.compile(r"\.?lefthook(-local)?\.\w+|\.pre-commit-config\.yaml")
# husky generates this folder, beside the scripts that it calls.
_GENERATED = "_"


def copy(workspace: Workspace, repo: str, common: Path) -> bool:
    """Says whether there were any. It starts no process for a clone without hooks."""
    clone, worktree = workspace.clone(repo), workspace.worktree(repo)
    folder = hooks.folder_in_tree(common)
    if not hooks.installed(hooks.folder_of(common, clone)):
        return False
    settings = [name for name in os.listdir(clone) if _MANAGERS_SETTINGS.fullmatch(name)]
    ignored = _lacking(clone, worktree, _ignored(clone, settings))
    for path in ignored:
        copy_from_clone(workspace, repo, path)
    has_scripts = folder is not None and _copy_scripts(workspace, repo, Path(folder))
    return has_scripts or bool(ignored)


def _copy_scripts(workspace: Workspace, repo: str, folder: Path) -> bool:
    clone, worktree = workspace.clone(repo), workspace.worktree(repo)
    folder = folder.parent if folder.name == _GENERATED else folder
    if os.path.lexists(worktree / folder):  # it may hold other work of the user's too
        wanted = [str(folder / hook.name) for hook in hooks.installed(clone / folder)]
        if (clone / folder / _GENERATED).is_dir():
            wanted += untrusted.files_below(clone, str(folder / _GENERATED))
    else:
        wanted = untrusted.files_below(clone, str(folder), skip=[f"{folder}/.git"])
    found = _lacking(clone, worktree, wanted)
    ignored = _ignored(clone, [str(folder)] if found else [])
    for path in found:
        copy_from_clone(workspace, repo, path)
    rules = str(folder / ".gitignore")
    # They are no work of the task's, so they must not make the worktree dirty.
    shown = [os.path.relpath(path, folder) for path in found if path not in ignored]
    if shown and not os.path.lexists(worktree / rules):
        lines = "".join(f"/{path}\n" for path in (".gitignore", *shown))
        untrusted.write(workspace.directory, f"{repo}/{rules}", os.fsencode(lines), mode=0o666)
    return bool(found)


def _lacking(clone: Path, worktree: Path, paths: list[str]) -> list[str]:
    return [p for p in paths if (clone / p).is_file() and not os.path.lexists(worktree / p)]


def _ignored(clone: Path, paths: list[str]) -> list[str]:
    """The files at or below those paths that git ignores."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--")
    return git.Git(clone, {}).fields(*listing, *(f":(literal){p}" for p in paths)) if paths else []
