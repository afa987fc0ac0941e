"""A task's repo, as its clone and that clone's remote have it."""

from contextlib import suppress

from groundcrew import git
from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.forges.remotes import urls_of
from groundcrew.foundation.errors import CrewError
from groundcrew.run.record import Record
from groundcrew.sandbox.remotes.publishing import push_branch
from groundcrew.workspace import start_point
from groundcrew.workspace.delivery import clone_of
from groundcrew.workspace.repos import git_folders
from groundcrew.workspace.standing import bench, relations

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")


class Remote:
    def __init__(self, config: Config, record: Record, repo: str) -> None:
        workspace = workspace_of(config, record)
        self.branch = workspace.branch
        self.clone = clone_of(workspace, repo)
        self._config, self._settings = config, config.settings.git
        self._common = git_folders(workspace, repo).common

    def urls(self) -> list[str]:
        return urls_of(self.clone, self._settings.remote)

    def default_branch(self) -> str:
        if name := start_point.branches(self.clone, self._settings, []).default:
            return name
        raise CrewError("its default branch is not known; set git.defaultBranch")

    def tip(self, branch: str) -> str | None:
        """Asks the remote. The clone gets that commit, and no ref of it moves."""
        name, ref = self._settings.remote, f"refs/heads/{branch}"
        rows = (line.split("\t") for line in self._ask("ls-remote", "--", name, ref).splitlines())
        commit = next((row[0] for row in rows if row[1:] == [ref]), None)
        if commit and not self.clone.resolve(f"{commit}^{{commit}}")[0]:
            self._ask(*_FETCH, "--refmap=", "--", name, ref)
        return commit

    def push(self, commit: str, *, lease: str | None) -> None:
        push_branch(self._config, self.clone.cwd, self._common, self.branch, commit, lease=lease)

    def merges_cleanly(self, head: str, base: str) -> bool:
        """False if git cannot tell."""
        with suppress(CrewError, OSError):
            self.tip(self.branch)
            if target := self.tip(base):
                with bench.beside(self._common, target) as trials:
                    return not trials.merges([(target, head)])[target, head].conflicts
        return False

    def has_work(self, target: str, head: str, since: str | None) -> bool:
        """Also if it was squashed or rebased. The work is what `head` has gained `since`."""
        with bench.beside(self._common, target) as trials:
            return relations.relate(trials, [(head, since)], target)[head, since].state == "merged"

    def _ask(self, *arguments: str) -> str:
        seconds = self._settings.fetch_timeout_milliseconds / 1000
        finished = self.clone.attempt(*arguments, timeout=seconds)
        if not finished.ok:
            raise git.GitError(f"git {arguments[0]} failed: {git.why_failed(finished)}")
        return finished.stdout.decode(errors="replace")
