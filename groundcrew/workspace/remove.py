"""The one way that a workspace is removed: survey, save, and only then delete.

Each thing is renamed before it is deleted. A crash therefore leaves it whole or plainly discarded,
never half there and looking like an agent's deletions, and the removal can simply be run again.
"""

import errno
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.foundation.text import in_bytes
from groundcrew.git import private
from groundcrew.workspace import branch_removal, marker, save
from groundcrew.workspace.attic import Entry
from groundcrew.workspace.branch_removal import Deleter, Spent
from groundcrew.workspace.model import Removal, RemovalPreview, Workspace
from groundcrew.workspace.survey import DISCARDED, Checkout, Survey, generated_from_outside, survey

_SIZE_WORTH_SAYING = 1_000_000
_NO_ROOM = (
    " Nothing is lost. Make room with `crew restore --forget`, or move large files out of the "
    "workspace, and try again."
)


def remove(
    workspace: Workspace,
    repos: Sequence[str],
    *,
    force: bool,
    delete_branches: Collection[str] | None = None,
    keep_folder: bool = False,
    record: bytes | None = None,
    last_look: Callable[[Survey], None] | None = None,
    deleter: Deleter | None = None,
) -> Removal:
    """Raises Dirty unless forced, and CrewError if something could not be saved or deleted.

    `delete_branches` names the repos whose task branch may go; None means all of them.
    `keep_folder` removes only the worktrees of `repos`. `record` is kept with whatever is saved.
    `last_look` gets the survey while all is still there, unless the removal is refused.
    `deleter` is given by one who removes many, to delete their branches together.
    """
    existed = os.path.lexists(workspace.directory)
    try:
        _require_own_folder(workspace)
        found = survey(workspace, repos, delete_branches, keep_folder=keep_folder)
        if not force and found.refusal:
            raise found.refusal
        if last_look:
            last_look(found)
        entry = save.save(workspace, found, record)
        _delete(workspace, found, keep_folder, deleter)
    except OSError as error:
        where = git.readable(f" ({error.filename})") if error.filename else ""
        advice = _NO_ROOM if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        problem = f"cannot remove {workspace.directory}: {error.strerror}{where}."
        raise CrewError(problem + advice) from None
    summary = _summary(entry) if entry else None
    if entry:
        save.close(entry)
    return Removal(existed or any(checkout.admin for checkout in found.checkouts), summary)


def discard(workspace: Workspace, repos: Sequence[str]) -> None:
    """Saves nothing. It is only for a rehearsal or a check, where nobody has worked."""
    _require_own_folder(workspace)
    _delete(workspace, survey(workspace, repos), keep_folder=False)


def preview(workspace: Workspace, repos: Sequence[str], *, force: bool) -> RemovalPreview:
    """What `remove` would do. Changes nothing."""
    try:
        _require_own_folder(workspace)
        found = survey(workspace, repos)
    except (CrewError, OSError) as error:
        return RemovalPreview(refusal=git.readable(str(error)))
    saved = save.describe(found)
    refusal = None if force or not found.refusal else str(found.refusal)
    return RemovalPreview(refusal, saved and f"would save {saved} to the attic")


def drop_generated(workspace: Workspace, repos: Sequence[str], *, force: bool) -> None:
    """For a disk too full to save the rest on: what removal would drop goes ahead of it."""
    with suppress(CrewError, OSError):  # the removal itself says what is wrong
        _require_own_folder(workspace)
        found = survey(workspace, repos)
        worktrees = [f"{checkout.path}/" for checkout in found.checkouts]
        if found.refusal and not force:
            return
        for path in (*found.generated, *generated_from_outside(workspace, found)):
            holds_worktree = any(worktree.startswith(f"{path}/") for worktree in worktrees)
            # Without its `.gitignore`, what is kept beside it would make the worktree dirty.
            if not (holds_worktree or path.endswith("/.gitignore")):
                _discard(workspace.directory, path)
                _delete_discarded(workspace.directory)


def clear_worktree(workspace: Workspace, repo: str) -> None:
    """Makes room for a new worktree where git has a broken one. The branch stays."""
    removal = remove(workspace, [repo], force=True, delete_branches=(), keep_folder=True)
    if removal.summary:
        Log("workspace", taskId=workspace.task_id, repo=repo).warn("worktree_lost", removal.summary)


def _require_own_folder(workspace: Workspace) -> None:
    directory, expected = workspace.directory, workspace.worktree_directory / workspace.slug
    if not workspace.slug:
        raise CrewError(f'"{workspace.task_id}" is not a task id.')
    if not os.path.lexists(directory):
        return
    if directory.name == workspace.slug and untrusted.is_folder(directory.parent, directory.name):
        if os.path.realpath(directory.parent) == os.path.realpath(expected.parent):
            return
        # The worktree directory was another when this workspace was made.
        own = marker.read(directory)
        if (own and own.task_id == workspace.task_id) or _is_all_discarded(directory):
            return
    raise CrewError(
        f"refusing to remove {directory}: the workspace of {workspace.task_id} would be a plain "
        f"folder at {expected}. Move or delete it yourself."
    )


def _is_all_discarded(directory: Path) -> bool:
    return all(name.startswith(DISCARDED) for name in os.listdir(directory))


def _delete(
    workspace: Workspace, found: Survey, keep_folder: bool, deleter: Deleter | None = None
) -> None:
    directory = workspace.directory
    for checkout in sorted(found.checkouts, key=lambda checkout: checkout.path, reverse=True):
        if checkout.present:
            _discard(directory, checkout.path)
    for repository in found.repositories:
        _discard(directory, f"{private.FOLDER}/{repository.home.name}")
    confined = {repository.repo for repository in found.repositories}
    emptying = Job(lambda: _delete_discarded(directory))
    try:
        map_parallel(lambda checkout: _unregister(workspace, checkout, confined), found.checkouts)
        if deleter:
            emptying.wait()  # since a shared deleter lets the next removal begin
        if spent := _spent_branches(workspace, found):
            (deleter or branch_removal.delete)(spent)
    finally:
        emptying.result()
    if directory.is_dir() and not keep_folder:
        # The marker goes last: without it, nobody could say whose the rest was.
        for name in sorted(os.listdir(directory), key=lambda name: name == marker.FOLDER):
            _discard(directory, name)
        _delete_discarded(directory)
        directory.rmdir()


def _unregister(workspace: Workspace, checkout: Checkout, confined: Collection[str]) -> None:
    """Not `git worktree prune`, which would also drop the user's own unmounted worktrees."""
    common = checkout.common
    with git.clone_lock(common):
        # After a crash, the guard may be all that is left to say so.
        if checkout.path in confined or (
            checkout.admin and (checkout.admin / private.GUARD).exists()
        ):
            _forget_sandbox(workspace, checkout)
        if checkout.admin:
            _discard(common, f"worktrees/{checkout.admin.name}")
        _delete_discarded(common)


def _forget_sandbox(workspace: Workspace, checkout: Checkout) -> None:
    """What the clone holds for a private repository."""
    if not checkout.history_problem:
        checkout.clone.delete_refs(private.refs_in_clone(workspace.slug))
    borrowed = private.borrowed_in_clone(checkout.common, workspace.slug)
    untrusted.delete(borrowed)
    with suppress(OSError):
        borrowed.parent.rmdir()
    if checkout.admin:
        private.unguard(checkout.common, checkout.admin)


def _spent_branches(workspace: Workspace, found: Survey) -> list[Spent]:
    return [
        Spent(workspace.task_id, it.repo, it.clone, it.common, workspace.branch, tip)
        for it in found.checkouts
        if it.delete_branch and (tip := it.history.branch_tip)
    ]


def _discard(root: Path, relative: str) -> None:
    untrusted.move(root, relative, f"{DISCARDED}{os.urandom(4).hex()}")


def _delete_discarded(folder: Path) -> None:
    for name in files.names_in(folder):
        if name.startswith(DISCARDED):
            with suppress(FileNotFoundError):
                untrusted.delete(folder / name)


def _summary(entry: Entry) -> str:
    from shlex import quote

    size = f"{in_bytes(entry.size)}, " if entry.size >= _SIZE_WORTH_SAYING else ""
    return git.readable(
        f"saved {entry.summary} to the attic ({size}{entry.folder}); "
        f"`crew restore {quote(entry.task_id)}` brings it back"
    )
