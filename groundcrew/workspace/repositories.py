"""Private repositories at removal: whether one holds anything, and its way to the attic and back.

In the attic it is a bare repository that needs no clone, and that is safe to run git in: what the
agent wrote to steer git is set aside, and comes back only inside a sandbox.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job
from groundcrew.git import agents_repos, config_file, layout, private, snapshot
from groundcrew.git.private import AGREED, BORROWED, GIVEN, REPOSITORY, Agreed, Given, PrivateRepo
from groundcrew.workspace import history
from groundcrew.workspace.attic import Entry
from groundcrew.workspace.history import History
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import name_problem

_ASIDE, _NOTES = "set-aside", "groundcrew"
# The rest of a git folder is set aside, so that whatever a later git learns to obey is too.
_HARMLESS = (
    *("HEAD", "refs", "packed-refs", "reftable", "logs", "worktrees"),
    *("objects", "shallow", "lfs"),
)


class Repository(msgspec.Struct):
    repo: str
    home: Path
    borrowed: Path
    keep: bool = True
    # Otherwise their commits are saved as bundles.
    keep_submodules: bool = True


def find(workspace: Workspace, only: Sequence[str] | None) -> list[Repository]:
    """Whatever has become of their clones and worktrees."""
    if only is not None:
        homes = [private.home_of(workspace.directory, repo) for repo in only]
    elif untrusted.is_folder(workspace.directory, private.FOLDER):
        folder = workspace.directory / private.FOLDER
        homes = [folder / name for name in files.names_in(folder)]
    else:
        homes = []
    return [_described(workspace, home) for home in homes if _is_repository(workspace, home)]


def holds_more(own: PrivateRepo, traced: History) -> bool:
    """Than the clone will, once what was `traced` there is saved. If git cannot say, it does."""
    if layout.is_under_way(own.folder) or untrusted.is_folder(own.folder, "worktrees"):
        return True
    given = own.given()
    safe = [*given.refs.values(), *filter(None, [traced.branch_tip]), *traced.merged]
    try:
        with agents_repos.in_nested_repo(own.common, own.folder, own.folder) as repo:
            repo = repo.with_objects_of(own.borrowed / "objects", own.common / "objects")
            staged = Job(lambda: repo.attempt("diff-index", "--cached", "--quiet", "HEAD", "--"))
            tagged = Job(lambda: _has_new_tag(repo, given))
            tips = history.unpushed_tips(repo, own.folder, safe)
            has_staged = not staged.result().ok and (own.folder / "index").exists()
            if tagged.result() or has_staged:
                return True
            # A commit that the worktree has been at is saved in the clone, but not its name.
            return bool(tips) and (
                not set(traced.tips).issuperset(tips)
                or bool(history.unpushed_tips(repo, own.folder, safe, with_reflogs=False))
            )
    except (CrewError, OSError):
        return True


def _has_new_tag(repo: git.Git, given: Given) -> bool:
    """Git does not note which tags were fetched, but one that is older than the repository was."""
    line_format = "--format=%(refname) %(objectname) %(creatordate:unix)"
    lines = repo.run("for-each-ref", line_format, "refs/tags").split("\n")[:-1]
    return any(
        given.refs.get(ref) != target and (not made.isdecimal() or int(made) >= given.made_at)
        for ref, target, made in (line.split(" ") for line in lines)
    )


def staged_outside(own: PrivateRepo) -> dict[str, str]:
    """The blob of each file that the user has staged in the worktree's own index, and changed."""
    users = agents_repos.in_new_worktree(own.common, own.admin, own.worktree)
    users = agents_repos.without_filters(users, own.common)
    options = ("-z", "--no-renames", "--ignore-submodules=all")
    raw = users.fields("diff", "--cached", "--raw", "--no-abbrev", "--diff-filter=AMT", *options)
    staged = {path: change.split()[3] for change, path in zip(raw[::2], raw[1::2], strict=True)}
    changed = users.fields("diff-files", "--name-only", *options) if staged else []
    return {path: staged[path] for path in changed if path in staged}


def saved_at(entry: Entry, repo: str) -> Path:
    return entry.folder / "repositories" / f"{repo}.git"


def save(repository: Repository, entry: Entry) -> None:
    source, target = repository.home / REPOSITORY, saved_at(entry, repository.repo)
    untrusted.delete(target)  # what an attempt that was cut short had saved
    for folder in ("objects", "refs"):
        (target / folder).mkdir(mode=0o700, parents=True)
    for path in untrusted.files_below(
        source, skip=() if repository.keep_submodules else ["modules"]
    ):
        is_harmless = path.partition("/")[0] in _HARMLESS and path != "objects/info/alternates"
        if not (source / path).is_symlink():
            _place(snapshot.link, source / path, target / ("" if is_harmless else _ASIDE) / path)
    _copy_tree(snapshot.link, repository.borrowed, target / BORROWED)
    for name in (AGREED, GIVEN):
        _place(snapshot.link, repository.home / name, target / _NOTES / name)
    untrusted.write(target, "objects/info/alternates", f"../{BORROWED}/objects\n".encode())
    config_file.write(target, "config", [*_formats_of(source), ("core.bare", "true")])


def restore(entry: Entry, workspace: Workspace, repo: str) -> None:
    """The next sandbox gets it as it was, and crew then has the worktree follow it."""
    import shutil

    source, home = saved_at(entry, repo), private.home_of(workspace.directory, repo)
    if home.exists():
        return  # an attempt that failed got this far
    draft = home.with_name(home.name + files.DRAFT_SUFFIX)
    untrusted.delete(draft)
    folder = draft / REPOSITORY
    for name in ("objects", "refs"):
        (folder / name).mkdir(parents=True)
    for name in set(_HARMLESS).intersection(os.listdir(source)):
        _copy_tree(shutil.copy2, source / name, folder / name)
    _copy_tree(shutil.copy2, source / _ASIDE, folder)
    for name in layout.module_names(source / _ASIDE):
        (folder / "modules" / name / "refs").mkdir(exist_ok=True)
    _copy_tree(snapshot.link, source / BORROWED, draft / BORROWED)
    _copy_tree(shutil.copy2, source / _NOTES, draft)
    earlier = private.read(draft / AGREED, Agreed) or Agreed()
    private.write(draft / AGREED, Agreed(repo, branch=earlier.branch, pushed=earlier.pushed))
    draft.rename(home)


def _is_repository(workspace: Workspace, home: Path) -> bool:
    return untrusted.is_folder(workspace.directory, f"{private.FOLDER}/{home.name}/{REPOSITORY}")


def _described(workspace: Workspace, home: Path) -> Repository:
    repo = (private.read(home / AGREED, Agreed) or Agreed()).repo
    if name_problem(repo) or private.home_of(workspace.directory, repo) != home:
        repo = home.name
    common = None if (home / BORROWED).is_dir() else layout.common_folder(workspace.clone(repo))
    borrowed = private.borrowed_in_clone(common, workspace.slug) if common else home / BORROWED
    return Repository(repo, home, borrowed)


def _formats_of(folder: Path) -> list[tuple[str, str]]:
    """A config that git cannot read must not keep the rest from being saved."""
    try:
        return agents_repos.formats_of(folder)
    except git.GitError:
        return []


def _copy_tree(copy: Callable[[Path, Path], object], source: Path, target: Path) -> None:
    if source.is_file():
        _place(copy, source, target)
    for path in untrusted.files_below(source) if source.is_dir() else ():
        _place(copy, source / path, target / path)


def _place(copy: Callable[[Path, Path], object], source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    copy(source, target)
