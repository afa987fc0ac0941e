"""What in a clone would make a task's launch fail, as far as that shows before anything is made."""

import os
from functools import cached_property
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import files, jsonc
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.parallel import Job
from groundcrew.git import layout
from groundcrew.workspace import prepare, start_point
from groundcrew.workspace.model import Workspace

_HEADS = "refs/heads/"


class CloneCheck:
    """Keeps what all the tasks of one repo share, so it serves one poll."""

    def __init__(self, clone: Path, settings: GitSettings) -> None:
        self._clone, self._settings = clone, settings
        self._common = layout.common_folder(clone) or clone / ".git"
        self._git = git.in_clone(self._common, clone)
        self._branches: dict[str, set[str] | str] = {}

    def fault(self, workspace: Workspace, repo: str) -> str | None:
        """A worktree that is there already needs nothing more of its clone."""
        if workspace.worktree(repo).is_dir():
            return None
        branches = self._branches_beside(workspace.branch)
        if isinstance(branches, str):
            problem: str | None = branches
        elif workspace.branch in branches:
            problem = self._own_fault or self._checked_out(workspace)
        else:
            problem = self._own_fault or self._in_the_way(workspace.branch, branches)
        return problem and git.readable(f"{repo}: {problem}")

    def _branches_beside(self, branch: str) -> set[str] | str:
        """Those with the same first name; or why git cannot work in this clone at all."""
        top = branch.partition("/")[0]
        if top not in self._branches:
            Job(lambda: git.clone_config(self._common))  # the fetch then need not wait for it
            try:
                listed = self._git.run("for-each-ref", "--format=%(refname)", _HEADS + top)
                self._branches[top] = {ref.removeprefix(_HEADS) for ref in listed.split("\n")}
            except CrewError as error:
                self._branches[top] = str(error)
        return self._branches[top]

    @cached_property
    def _own_fault(self) -> str | None:
        try:
            # One `sudo git` is enough to leave some of the folders of objects to root.
            objects = [it.path for it in os.scandir(self._common / "objects") if it.is_dir()]
            locked = [Path(folder) for folder in objects if not os.access(folder, os.W_OK)]
            for folder in (self._common, self._common / "worktrees", *locked):
                if not files.can_write_in(folder):
                    return f"cannot write in {folder}; check it and its permissions"
            return self._hook_fault()
        except (OSError, CrewError) as error:
            return describe(error)

    def _hook_fault(self) -> str | None:
        file = self._clone / prepare.REPO_CONFIG
        try:
            if file.is_file():
                jsonc.read(file, prepare.RepoConfig)
        except CrewError as error:
            # A worktree gets the committed one, if there is one.
            start = start_point.find(self._git, self._settings)
            committed = self._git.attempt("cat-file", "blob", f"{start}:{prepare.REPO_CONFIG}")
            if not committed.ok or committed.stdout == file.read_bytes():
                return str(error)
        return None

    def _in_the_way(self, branch: str, branches: set[str]) -> str | None:
        for other in branches:
            if branch.startswith(f"{other}/") or other.startswith(f"{branch}/"):
                return (
                    f'git cannot make the branch {branch} beside the branch "{other}"; '
                    "rename that one, or change git.branchPrefix"
                )
        if os.path.lexists(lock := self._common / f"{_HEADS}{branch}.lock"):
            return f"{lock} is in the way; delete it if no git is running"
        return None

    def _checked_out(self, workspace: Workspace) -> str | None:
        listed = self._git.attempt(
            "for-each-ref", "--format=%(worktreepath)", _HEADS + workspace.branch
        )
        place = os.fsdecode(listed.stdout).rstrip("\n")
        if not place or Path(place).resolve().is_relative_to(workspace.directory.resolve()):
            return None
        return f"{workspace.branch} is checked out in {place}; switch that to another branch"
