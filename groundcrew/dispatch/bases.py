"""Settles the very commit at which a chained task's branch begins."""

from collections.abc import Sequence

from groundcrew import git
from groundcrew.foundation.errors import CrewError
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.run.stacking import Base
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
            found = Base(base.branch, commit, merged=base.merged)
            if has_arrived(clone, found, clones.start_point(repo)):
                del record.bases[repo]
                record.note("based", f"{repo} on the default branch, which has {base.branch}")
            elif commit is None:
                raise CrewError(why_gone(repo, base))
            else:
                record.bases[repo] = found
                record.note("based", f"{repo} on {base.branch} at {commit[:7]}")
    # By the time that another repo is added, that branch may hold a follow-up that is half done.
    record.bases = {repo: it.pinned() for repo, it in record.bases.items()}
    store.save(record)


def commit_of(clone: git.Git, base: Base) -> str | None:
    """What was delivered, or the branch if a person has since added to that or rewritten it."""
    ref = f"refs/heads/{base.branch}"
    tip, delivered = clone.resolve(ref, f"{base.moved_to or base.commit or ref}^{{commit}}")
    if not (tip and base.follows_branch) or tip == delivered:
        return delivered
    if delivered is None or clone.contains(tip, delivered):
        return tip
    if clone.contains(delivered, tip):
        return delivered
    # A branch that has never been at the delivery has other commits, which nobody has checked.
    visited = clone.attempt("rev-list", "--walk-reflogs", ref, "--").stdout.decode().split()
    return tip if delivered in visited else delivered


def has_arrived(clone: git.Git, base: Base, default: str | None) -> bool:
    """Whether that commit of the default branch has the work."""
    if default and base.merged and base.merged.into and clone.contains(default, base.merged.into):
        return True
    commit = base.merged.head if base.merged else base.moved_to or base.commit
    return commit is not None and _is_merged(clone, commit, default)


def taken(clone: git.Git, base: Base | None) -> list[str]:
    """The commits that a task leaves behind, when it is rebased off its `base`."""
    if base is None:
        return []
    head = base.merged.head if base.merged else None
    if head and base.commit and clone.contains(base.commit, head):
        return [head]  # what the parent added after that was not merged, and is built on
    return base.commits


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
