"""Settles the very commit at which a chained task's branch begins."""

from collections.abc import Sequence

from groundcrew import git
from groundcrew.foundation.errors import CrewError
from groundcrew.run import store
from groundcrew.run.record import Base, Record
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.delivery import clone_of
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.standing import bench, relations


def settle(record: Record, workspace: Workspace, clones: Clones, repos: Sequence[str]) -> None:
    """For the `repos` that are about to get their branch. The caller holds the run's lock."""
    for repo in repos:
        if (base := record.bases.get(repo)) and not clones.has_branch(repo, workspace.branch):
            clone = clone_of(workspace, repo)
            commit = commit_of(clone, base)
            if commit is None:
                raise CrewError(why_gone(repo, base))
            if _is_merged(clone, commit, clones.start_point(repo)):
                del record.bases[repo]
                record.note("based", f"{repo} on the default branch, which has {base.branch}")
            else:
                record.bases[repo] = Base(base.branch, commit)
                record.note("based", f"{repo} on {base.branch} at {commit[:7]}")
    # By the time that another repo is added, that branch may hold a follow-up that is half done.
    record.bases = {repo: it.pinned() for repo, it in record.bases.items()}
    store.save(record)


def commit_of(clone: git.Git, base: Base) -> str | None:
    """The branch, which a person may have added to, unless the delivery was ahead of it."""
    ref = f"refs/heads/{base.branch}"
    tip, delivered = clone.resolve(ref, f"{base.commit or ref}^{{commit}}")
    if tip and base.follows_branch and not (delivered and clone.contains(delivered, tip)):
        return tip
    return delivered


def why_gone(repo: str, base: Base) -> str:
    return f"the work of {base.branch} is no longer in the clone of {repo}; fetch it"


def _is_merged(clone: git.Git, commit: str, default: str | None) -> bool:
    if default is None or clone.common is None:
        return False
    if clone.contains(default, commit):
        return True
    work, target = (commit, None), clone.resolve(default)[0] or default
    with bench.beside(clone.common, commit) as trials:
        return relations.relate(trials, [work], target)[work].state == "merged"
