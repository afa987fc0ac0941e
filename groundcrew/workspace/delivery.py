"""What a task would deliver: the commit of each repo, and the command that is to check it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.config.model import Settings
from groundcrew.foundation import jsonc
from groundcrew.foundation.errors import RepoNotCloned
from groundcrew.foundation.parallel import map_parallel
from groundcrew.workspace import observe, prepare, start_point
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.prepare import Hook, Hooks
from groundcrew.workspace.repos import git_folders


class Offer(msgspec.Struct, frozen=True):
    repo: str
    commit: str
    # Whether it has any commit of the task's own.
    is_work: bool
    verify: str | None
    # The commit of the default branch.
    default: str | None = None


def offers(workspace: Workspace, repos: Sequence[str], settings: Settings) -> list[Offer]:
    """A repo that has no commit at all, or whose clone has gone, offers nothing."""
    found = map_parallel(lambda repo: _offer(workspace, repo, settings), repos)
    return [offer for offer in found if offer]


def clone_of(workspace: Workspace, repo: str) -> git.Git:
    return git.in_clone(git_folders(workspace, repo).common, workspace.clone(repo))


def verify_for(workspace: Workspace, repo: str, settings: Settings) -> Hook | None:
    own = _on_default_branch(workspace, repo, settings)
    return prepare.choose("verify", own, repo, settings.workspace)


def prepare_for(workspace: Workspace, repo: str, settings: Settings) -> Hook | None:
    """The hook that readies a commit for its check, which the agent must not choose either."""
    own = _on_default_branch(workspace, repo, settings) or prepare.hooks_in(workspace.clone(repo))
    return prepare.choose("prepareWorktree", own, repo, settings.workspace)


def _offer(workspace: Workspace, repo: str, settings: Settings) -> Offer | None:
    try:
        checkout, clone = git_folders(workspace, repo), clone_of(workspace, repo)
    except RepoNotCloned:
        return None
    branch = f"refs/heads/{workspace.branch}"
    head = f"worktrees/{checkout.admin.name}/HEAD" if checkout.admin else branch
    default = start_point.recent(clone, settings.git)
    commit, tip, *hooks = clone.resolve(head, branch, *_config_on(default))
    # People and later tasks take the branch, also if its worktree was left on an earlier commit.
    if tip and commit != tip and (commit is None or clone.contains(tip, commit)):
        commit = tip
    if commit is None:
        return None
    verify = prepare.choose("verify", _hooks_in(clone, repo, *hooks), repo, settings.workspace)
    is_work = observe.is_own_work(workspace, repo, commit, settings.git)
    return Offer(repo, commit, is_work, (verify and verify.command) or None, default)


def _on_default_branch(workspace: Workspace, repo: str, settings: Settings) -> Hooks | None:
    clone = clone_of(workspace, repo)
    named = _config_on(start_point.recent(clone, settings.git))
    return _hooks_in(clone, repo, *clone.resolve(*named)) if named else None


def _config_on(default: str | None) -> list[str]:
    return [f"{default}:{prepare.REPO_CONFIG}"] if default else []


def _hooks_in(clone: git.Git, repo: str, blob: str | None = None) -> Hooks | None:
    if not blob:
        return None
    text = git.readable(clone.run("cat-file", "blob", blob)).removeprefix("\ufeff")
    name = Path(f"{repo}/{prepare.REPO_CONFIG} on the default branch")
    return jsonc.parse(text, name, prepare.RepoConfig).hooks
