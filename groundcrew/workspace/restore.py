"""Brings a workspace back from the attic."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.git import agents_repos
from groundcrew.workspace import attic, filtered, marker, repositories, save
from groundcrew.workspace.attic import Entry
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.provision import Provisioner
from groundcrew.workspace.repos import git_folders, is_cloned, real_path

_UNDER_WAY = "restoring"
# A larger file comes back as a hard link, and so only after the hook, which might write to it.
_MAX_COPIED_BYTES = 10_000_000
_EXTRAS = {
    "earlier": "what an interrupted removal had saved of the same files is in {}",
    "staged": "versions that were only staged are in {}",
    "submodules": "commits of submodules are in {} (run `git fetch BUNDLE` in each)",
}


class Restored(msgspec.Struct, frozen=True):
    repos: list[str]
    record: bytes | None
    # What has no place in a worktree, and so is still only in the attic. With None, the entry
    # holds nothing more and can be forgotten.
    left_behind: str | None


def restore(provisioner: Provisioner, entry: Entry) -> Restored:
    """Writes the marker too, and leaves the entry as it is. Finishes an attempt that failed."""
    workspace, clones = provisioner.workspace, provisioner.clones
    under_way = workspace.directory / marker.NOTES / _UNDER_WAY
    if os.path.lexists(workspace.directory) and untrusted.read_line(under_way) != entry.stamp:
        raise CrewError(
            f"{entry.task_id} has a workspace again, at {workspace.directory}. Clean that up "
            f"first, or take what you need from {entry.folder} and the refs in {entry.refs}."
        )
    repos = list(entry.repos)
    for repo in repos:
        _require_its_clone(workspace, repo, entry)
    missing = [repo for repo in repos if _needs_branch(workspace, repo, entry, clones)]
    # Their clones were away at the removal. A private repository brings its own commits.
    repos += [r for r in entry.repositories if r not in repos and is_cloned(workspace.base, r)]
    marker.write(workspace, repos)
    marker.write_note(workspace, _UNDER_WAY, entry.stamp)
    for repo in missing:
        tip = entry.repos[repo].branch_tip or ""
        _clone(workspace, repo).run("update-ref", f"refs/heads/{workspace.branch}", tip, "")
    provisioner.check_out(repos)
    for repo, saved in entry.repos.items():
        if saved.head:
            _detach(workspace, repo, saved.head)
    for repo in set(repos).intersection(entry.repositories):
        repositories.restore(entry, workspace, repo)
    saved_files = _saved_files(entry, repos)
    small = [path for path, size in saved_files.items() if size <= _MAX_COPIED_BYTES]
    _put_files_back(workspace.directory, entry, {path: saved_files[path] for path in small})
    for repo in repos:
        try:
            provisioner.prepare(repo, {path.removeprefix(f"{repo}/") for path in small})
        except CrewError as error:
            # The person came for the saved work, and a broken hook must not keep it from them.
            Log("workspace", taskId=entry.task_id).warn("hook_failed", str(error))
        provisioner.mark_finished(repo)
    # A hook may have written over some of them, as `cp .env.example .env` does.
    _put_files_back(workspace.directory, entry, saved_files)
    _put_empty_folders_back(workspace.directory, entry)
    under_way.unlink()
    _mention_earlier_entries(entry)
    record = entry.folder / attic.RECORD_FILE
    stored = files.read(record) or None
    return Restored(repos, stored, _left_behind(entry, repos))


def _clone(workspace: Workspace, repo: str) -> git.Git:
    common = git_folders(workspace, repo).common
    agents_repos.refuse_linked_ref(common, f"refs/heads/{workspace.branch}")
    return git.in_clone(common, workspace.clone(repo))


def _require_its_clone(workspace: Workspace, repo: str, entry: Entry) -> None:
    """A fresh clone in its place lacks the commits that were never pushed."""
    saved = entry.repos[repo]
    commits = filter(None, (saved.branch_tip, saved.head))
    if not is_cloned(workspace.base, repo) or not all(
        _clone(workspace, repo).attempt("cat-file", "-e", commit).ok for commit in commits
    ):
        raise CrewError(
            f"the clone that holds the commits of {entry.task_id} is not at "
            f"{workspace.clone(repo)}. Put that clone back there, or take the saved files from "
            f"{entry.folder}."
        )


def _mention_earlier_entries(entry: Entry) -> None:
    for earlier in attic.entries(entry.slug):
        if earlier.task_id == entry.task_id and earlier.saved_at < entry.saved_at:
            Log("workspace", taskId=entry.task_id).warn(
                "earlier_entry",
                f"an earlier removal saved {earlier.summary}, which this does not bring back. "
                f"See {earlier.folder}, and {earlier.refs} in the clone; or clean up, and restore "
                f"with `--entry {earlier.stamp}`.",
            )


def _needs_branch(workspace: Workspace, repo: str, entry: Entry, clones: Clones) -> bool:
    clone, tip, branch = _clone(workspace, repo), entry.repos[repo].branch_tip, workspace.branch
    if tip is None or not clones.has_branch(repo, branch):
        return tip is not None
    if clone.run("rev-parse", f"refs/heads/{branch}").strip() != tip:
        raise CrewError(
            f"the branch {branch} in {repo} has moved since this was saved. Rename it with "
            f"`git branch -m {branch} NAME` in {clone.cwd}, then restore again."
        )
    return False


def _detach(workspace: Workspace, repo: str, commit: str) -> None:
    folders = git_folders(workspace, repo)
    assert folders.admin is not None
    worktree = agents_repos.in_new_worktree(
        folders.common, folders.admin, real_path(workspace, repo)
    )
    command = ("checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", commit)
    worktree = agents_repos.without_filters(worktree, folders.common)
    worktree.run(*command)
    filtered.smudge(worktree, folders.common, workspace.filter_sandbox)


def _saved_files(entry: Entry, repos: list[str]) -> dict[str, int]:
    """With their sizes."""
    saved = entry.folder / "files"
    # Saved from a worktree that git had forgotten. What it names may by now be another's.
    stale_links = {f"{repo}/.git" for repo in repos}
    paths = untrusted.files_below(saved, skip=stale_links) if saved.is_dir() else ()
    return {path: os.lstat(saved / path).st_size for path in paths}


def _put_files_back(directory: Path, entry: Entry, sizes: dict[str, int]) -> None:
    for path in map(os.fsdecode, entry.deleted):
        is_ours = untrusted.is_below(path) and untrusted.is_folder(directory, os.path.dirname(path))
        if is_ours and not untrusted.is_folder(directory, path):
            untrusted.delete(directory / path)
    for path, size in sizes.items():
        saved = entry.folder / "files" / path
        save.copy_file(saved, directory, path, may_link=size > _MAX_COPIED_BYTES)


def _put_empty_folders_back(directory: Path, entry: Entry) -> None:
    """A database, for one, does not start without its own."""
    saved = entry.folder / "files"
    for folder, folders, names in os.walk(saved):
        path = os.path.relpath(folder, saved)
        if not (folders or names or untrusted.first_link(directory, path)):
            with suppress(FileExistsError, NotADirectoryError):
                (directory / path).mkdir(parents=True)


def _left_behind(entry: Entry, repos: list[str]) -> str | None:
    places = [
        f"other commits of {repo} are under {entry.refs} in its clone"
        for repo, saved in entry.repos.items()
        if saved.other_tips
    ]
    for repo in (repo for repo in entry.repositories if repo not in repos):
        places.append(f"the repository of {repo} is {repositories.saved_at(entry, repo)}")
    extras = entry.folder / "extras"
    for name in files.names_in(extras):
        places.append(_EXTRAS.get(name, "more is in {}").format(extras / name))
    return "; ".join(places) or None
