"""Checks out the submodules of a new worktree."""

from collections.abc import Iterator
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, process
from groundcrew.git import layout

UPDATE = ("submodule", "--quiet", "update", "--checkout", "--recursive")

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")


def check_out(worktree: git.Git, admin: Path, timeout: float) -> process.Finished:
    """A commit that a task has made and not pushed comes from that task's copy."""
    updated = worktree.attempt(*UPDATE, timeout=timeout)
    while not updated.ok and _borrow_commits(worktree, admin):
        # Unforced, git would leave empty those that it had cloned before it gave up.
        updated = worktree.attempt(*UPDATE, "--force", timeout=timeout)
    return updated


def commits_by_path(worktree: git.Git) -> dict[str, str]:
    """Of those that git has cloned: the commit that each is meant to be at."""
    each = 'printf "%s\\0" "$displaypath" "$sha1"'
    fields = worktree.fields("submodule", "--quiet", "foreach", "--recursive", each)
    return dict(zip(fields[::2], fields[1::2], strict=True))


def _borrow_commits(worktree: git.Git, admin: Path) -> bool:
    """Says whether it got any."""
    got_any = False
    for path, commit in commits_by_path(worktree).items():
        module = git.Git(worktree.cwd / path, {"GIT_ALLOW_PROTOCOL": "file"}, (), worktree.common)
        if module.resolve(commit)[0] is None:
            copies = _other_copies(module.cwd, admin)
            if any(module.attempt(*_FETCH, copy, commit).ok for copy in copies):
                got_any |= module.resolve(commit)[0] is not None
    return got_any


def _other_copies(submodule: Path, admin: Path) -> Iterator[Path]:
    """Its git folder in each of the clone's other worktrees."""
    own, admin = layout.linked_folder(submodule), admin.resolve()
    if own and own.resolve().is_relative_to(admin):
        for name in files.names_in(admin.parent):
            copy = admin.parent / name / own.resolve().relative_to(admin)
            if name != admin.name and copy.is_dir():
                yield copy
