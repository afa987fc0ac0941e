"""Moves an index to another commit, on either side, and leaves the files as they are."""

from pathlib import Path

from groundcrew import git
from groundcrew.git import layout
from groundcrew.sandbox.git.sides import AgentsGit

_READ = ("read-tree", "--no-recurse-submodules")


def move(repo: git.Git, old: str | None, new: str) -> None:
    """What was staged stays so, unless the same file differs between the commits."""
    if old is None:
        repo.run(*_READ, "-i", "--reset", new)
    elif not repo.attempt(*_READ, "-i", "-m", old, new).ok:
        paths = repo.fields(
            "diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", old, new
        )
        if paths:
            listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
            literal = repo.with_variables(GIT_LITERAL_PATHSPECS="1")
            literal.run("reset", "--quiet", *listed, new, stdin=git.joined(paths))


def move_with_files(repo: git.Git, old: str, new: str) -> None:
    """Raises a GitError, and changes nothing, if that would overwrite a change."""
    repo.attempt("update-index", "-q", "--ignore-submodules", "--refresh")
    repo.run(*_READ, "-u", "-m", old, new)


def mark_submodules(users: git.Git, option: str = "--assume-unchanged") -> None:
    """Else `git status` would run itself in each, under a config that an agent can write."""
    if not layout.may_have_submodules(Path(users.variables["GIT_DIR"])):
        return
    entries = users.fields("ls-files", "-z", "--stage")
    links = [entry.partition("\t")[2] for entry in entries if entry.startswith("160000 ")]
    _mark(users, option, links)


def copy_sparseness(agents: AgentsGit, users: git.Git) -> None:
    """Else what an agent has left out of its checkout would look deleted."""
    theirs, ours = _left_out(agents.with_files()), _left_out(users)
    for option, is_left_out in (("--skip-worktree", True), ("--no-skip-worktree", False)):
        differing = (path for path in ours if ours[path] != is_left_out)
        _mark(users, option, [path for path in differing if theirs.get(path) == is_left_out])


def _left_out(repo: git.Git) -> dict[str, bool]:
    return {entry[2:]: entry[0] == "S" for entry in repo.fields("ls-files", "-z", "-t")}


def _mark(users: git.Git, option: str, paths: list[str]) -> None:
    if paths:
        users.run("update-index", "-z", option, "--stdin", stdin=git.joined(paths))
