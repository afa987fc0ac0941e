"""Moves a task's branch with its worktree, while no agent is there.

In a confined one, the agent's own git does it in the sandbox, and the clone follows as ever.
"""

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import some_of
from groundcrew.git import agents_repos, layout
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.git import giving, indexes, shared
from groundcrew.sandbox.git.sides import AgentsGit, users_position
from groundcrew.workspace.merging.files import Files, in_the_way
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders, real_path

_WHY = ("-m", "crew: rebased")


class TaskBranch:
    def __init__(self, workspace: Workspace, repo: str, settings: GitSettings) -> None:
        checkout = git_folders(workspace, repo)
        if checkout.admin is None or not checkout.worktree.is_dir():
            raise CrewError(f"{checkout.worktree} is missing.")
        self._common, self._admin, self._settings = checkout.common, checkout.admin, settings
        self._folder, self._ref = real_path(workspace, repo), f"refs/heads/{workspace.branch}"
        self._sandbox = workspace.filter_sandbox
        self._git = agents_repos.in_new_worktree(self._common, self._admin, self._folder)
        private = PrivateRepo.of(checkout)
        self._private = private if private and private.is_guarded else None

    def tip(self) -> str:
        """Raises unless the worktree is on it, and at rest."""
        folders = [self._admin]
        if private := self._private:
            shared.keep_in_step(private, self._settings)
            if trouble := private.agreed().trouble:
                raise CrewError(f"{trouble}.")
            folders.append(private.folder)
        position = users_position(self._git, self._ref)
        if position.on != self._ref or not position.head or any(map(layout.is_under_way, folders)):
            raise CrewError(f"{self._folder} is not on the task's branch, or is being rebased.")
        return position.head

    def lend_objects(self) -> None:
        """Lets a confined git read commits that no ref of its own leads to."""
        if self._private:
            with shared.lock(self._private):
                giving.lend_objects(self._private)

    def move(self, old: str, new: str) -> bool:
        """False, with nothing changed, if it is at neither."""
        if (tip := self.tip()) != old or old == new:
            return tip == new
        if self._private:
            self._move_inside(self._private, old, new)
        else:
            Files(self._common, self._admin, self._folder, self._sandbox).move(old, new)
            as_crew = self._git.with_variables(**git.AS_CREW)
            as_crew.update_refs([f"update {self._ref} {new} {old}"], *_WHY)
        return self.tip() == new

    def _move_inside(self, private: PrivateRepo, old: str, new: str) -> None:
        agents = AgentsGit(private)
        with shared.lock(private):
            with agents_repos.in_worktree(self._common, self._admin, self._folder, private) as seen:
                if ignored := in_the_way(seen, old, new):
                    named = git.readable(some_of(ignored))
                    raise CrewError(f"that would overwrite {named} in {self._folder}.")
            indexes.move_with_files(agents.with_files(), old, new)
            agents.git.update_refs([f"update {self._ref} {new} {old}"], *_WHY)
