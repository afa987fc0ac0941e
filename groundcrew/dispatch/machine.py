"""Looks at this machine on behalf of the plan, which may not. It looks only when it is asked."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from groundcrew.config.model import Config
from groundcrew.dispatch import neighbours, verdicts, waits
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation import files
from groundcrew.foundation.errors import CrewError
from groundcrew.run import handover, store, usage
from groundcrew.run.snapshot import Snapshot
from groundcrew.sandbox.runners import runner
from groundcrew.workspace import marker, repos
from groundcrew.workspace.model import Workspace, workspace_for

if TYPE_CHECKING:
    from groundcrew.workspace.faults import CloneCheck


class Machine:
    """Serves one poll, and keeps the answers that many tasks share."""

    def __init__(self, config: Config, *, may_sign: bool = True) -> None:
        """A trial signature may ask for a passphrase, or for the touch of a key."""
        self.config, self._may_sign = config, may_sign
        self.repo_name_problem = cache(lambda repo: repos.name_problem(repo, config))
        self.is_cloned = cache(lambda repo: repos.is_cloned(config.base_directory, repo))
        self.profile_problems = cache(self._profile_problems)
        self.handover = cache(handover.recall)
        self.fault = cache(self._fault)
        self._verdicts = cache(verdicts.load)
        self._check_of = cache(self._new_check)

    def held_profiles(self, now: Snapshot) -> dict[str, str]:
        return usage.held_profiles(self.config, now)

    def occupant(self, workspace: Workspace, *, named: bool) -> Wait | None:
        """Whose marker is where this task's workspace would go, unless the task may move in."""
        found = marker.read(workspace.directory)
        if found is None:
            return None
        if state := neighbours.keeper_of(workspace.directory):
            return waits.ineligible(str(neighbours.NotOurs(workspace.directory, state)))
        if store.load(workspace.slug):
            return None
        if found.task_id != workspace.task_id:
            return waits.slug_clash(workspace.slug, found.task_id)
        return None if named else waits.unrecorded_workspace(workspace.task_id)

    def lost_work(self, wanted: Sequence[str], parent: handover.Handover) -> str | None:
        """Why a task could not start from what its parent has left."""
        from groundcrew.dispatch import bases
        from groundcrew.workspace.delivery import clone_of

        workspace = workspace_for(self.config, parent.task_id)
        for repo in wanted:
            with suppress(CrewError):  # a faulty clone is reported as such
                base = parent.work.get(repo)
                is_needed = base and base.merged is None
                if base and is_needed and not bases.commit_of(clone_of(workspace, repo), base):
                    return bases.why_gone(repo, base)
        return None

    def _fault(self, workspace: Workspace, wanted: tuple[str, ...]) -> str | None:
        """Why its worktrees could not be made, or nothing be committed there."""
        if not files.can_write_in(workspace.directory):
            return f"cannot write in {workspace.directory}; check the folders above it"
        if problem := repos.nesting_problem(wanted):
            return problem
        found = (self._check_of(workspace.clone(repo)).fault(workspace, repo) for repo in wanted)
        return next(filter(None, found), None) or self._signing_problem(workspace, wanted)

    def _signing_problem(self, workspace: Workspace, wanted: tuple[str, ...]) -> str | None:
        """Without the sandbox, the agent's git can ask for a passphrase on its terminal."""
        if not runner.is_on():
            return None
        from groundcrew.git import clone_config, layout, signing

        for repo in wanted:
            common = layout.common_folder(clone := workspace.clone(repo))
            with suppress(CrewError):  # a config that git cannot read is the launch's to report
                if not (common and signing.signs_commits(clone_config(common))):
                    continue
                if not self._may_sign:
                    if found := self._last_detail(workspace, f"{repo}: {signing.CANNOT_SIGN}"):
                        return f"at the last poll, {found}"
                elif problem := signing.problem(common, clone):
                    return f"{repo}: {problem}"
        return None

    def _last_detail(self, workspace: Workspace, opening: str) -> str | None:
        verdict = self._verdicts().get(workspace.task_id)
        detail = verdict.detail if verdict else None
        return detail if detail and detail.startswith(opening) else None

    def _new_check(self, clone: Path) -> "CloneCheck":
        from groundcrew.workspace.faults import CloneCheck

        return CloneCheck(clone, self.config.settings.git)

    def _profile_problems(self, name: str) -> tuple[str | None, str | None]:
        """What is wrong with its config, and why its launch would fail."""
        from groundcrew.agents.profiles import config_problem, launch_problem

        return config_problem(self.config, name), launch_problem(self.config, name)
