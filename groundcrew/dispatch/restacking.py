"""Rebases a delivered task once the work that it builds on has been merged, or rebased in turn.

The new commits are noted in the record before the branch moves, so a crash is finished later.
"""

from collections.abc import Collection, Mapping

import msgspec

from groundcrew import git
from groundcrew.config.model import Config
from groundcrew.dispatch import bases, neighbours, rebase_requests, successors
from groundcrew.dispatch.pull_requests import turns
from groundcrew.dispatch.task_branch import TaskBranch
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log
from groundcrew.foundation.text import some_of
from groundcrew.run import store
from groundcrew.run.record import MOST_FAILED_REBASES, Record
from groundcrew.run.snapshot import take_snapshot
from groundcrew.run.stacking import Base, Rebased
from groundcrew.session import presence
from groundcrew.workspace import delivery
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.merging import rebasing
from groundcrew.workspace.observe import require_clean
from groundcrew.workspace.repos import git_folders

log = Log("dispatch")


class _Stuck(msgspec.Struct, frozen=True):
    repo: str
    why: str
    # What to ask of its agent.
    request: str


def catch_up(config: Config, *, but_for: Collection[str] = ()) -> None:
    """Each that is due and whose agent is at rest, and then those that come after these."""
    clones: dict[str, Clones] = {}
    tried = set(but_for)
    while due := [it for it in store.load_all().records.values() if _is_next(it, tried)]:
        for seen in due:
            tried.add(seen.slug)
            lock, base = store.lock(seen.slug), workspace_of(config, seen).base
            try:
                if lock.acquire(wait=False) and store.load(seen.slug) == seen and _is_at_rest(seen):
                    shared = clones.setdefault(str(base), Clones(config.settings.git, base))
                    _restack(config, seen, shared)
            except (OSError, CrewError) as error:
                message = f"{seen.task_id} is not rebased yet: {describe(error)}"
                log.warn("rebase_skipped", message, **seen.log_fields)
            finally:
                lock.release()


def _is_next(record: Record, tried: set[str]) -> bool:
    return record.is_due_a_rebase and record.slug not in tried


def _is_at_rest(record: Record) -> bool:
    """An agent stays open after its delivery, and may be ending its turn or have company."""
    now = take_snapshot()
    if turns.session_objection(record, now):
        return False
    presence.close(now.sessions.get(record.slug))
    return True


def _restack(config: Config, record: Record, clones: Clones) -> None:
    workspace = workspace_of(config, record)
    neighbours.require_ours(workspace.directory)
    if not record.rebased:
        planned = _rebase_all(config, record, clones)
        if isinstance(planned, _Stuck):
            _send_back(config, record, planned)
            return
        record.rebased = planned
        store.save(record)
    for repo, rebased in record.rebased.items():
        if not TaskBranch(workspace, repo, config.settings.git).move(rebased.old, rebased.new):
            record.rebased = {}
            store.save(record)
            raise CrewError(f"its branch in {repo} has just moved.")
    successors.tell(record)
    _note_as_moved(record, record.rebased)


def _rebase_all(config: Config, record: Record, clones: Clones) -> dict[str, Rebased] | _Stuck:
    workspace, planned = workspace_of(config, record), {}
    for repo, base in record.outdated_bases.items():
        branch = TaskBranch(workspace, repo, config.settings.git)
        clone = delivery.clone_of(workspace, repo)
        onto = _new_base(clone, clones, repo, base)
        head = branch.tip()
        require_clean(workspace, [repo])
        common = git_folders(workspace, repo).common
        taken = bases.taken(clone, base)
        delivered = (record.commits or {}).get(repo, head)
        if delivered == head or not clone.contains(head, delivered):
            new = rebasing.rebase(common, head, onto, taken)
        elif isinstance(new := rebasing.rebase(common, delivered, onto, taken), str):
            # Apart, or commits that nobody delivered would become the delivery, and be pushed.
            delivered, new = new, rebasing.rebase(common, head, new, [delivered, *taken])
        branch.lend_objects()
        if isinstance(new, rebasing.Conflict):
            why = f"in {repo}, it has a conflict in {some_of(new.files)}"
            return _Stuck(repo, why, rebase_requests.for_conflict(repo, new.files, onto, base))
        changes = clone.fields("diff-tree", "-r", "-z", "--ignore-submodules=none", head, new)
        if any(" 160000 " in change for change in changes[::2]):
            why = f"in {repo}, its submodules have to move too"
            return _Stuck(repo, why, rebase_requests.for_submodules(repo, onto, base))
        is_onto_default = base.merged is not None
        apart = None if delivered == head else delivered
        planned[repo] = Rebased(head, new, onto, is_onto_default, delivered=apart)
    return planned


def _new_base(clone: git.Git, clones: Clones, repo: str, base: Base) -> str:
    if base.moved_to and not base.merged:
        return base.moved_to
    start = clones.start_point(repo)
    onto = start and clone.resolve(start)[0]
    if not (onto and bases.has_arrived(clone, base, onto)):
        raise CrewError(f"the default branch of {repo} does not have the work of {base.branch}.")
    return onto


def _note_as_moved(record: Record, moves: Mapping[str, Rebased]) -> None:
    said = []
    for repo, rebased in moves.items():
        base = record.bases.pop(repo)
        record.left_behind[repo] = [*record.left_behind.get(repo, []), *base.commits]
        if base.merged is None:
            record.bases[repo] = Base(base.branch, rebased.onto)
        elif not rebased.is_onto_default:  # merged since this was worked out, so another is due
            record.bases[repo] = Base(base.branch, rebased.onto, merged=base.merged)
        if rebased.is_onto_default:
            record.defaults[repo] = rebased.onto
        if record.commits and repo in record.commits:
            record.commits[repo] = rebased.delivered or rebased.new
        onto = base.branch if repo in record.bases else "the default branch"
        said.append(f"{repo} onto {onto}, from {rebased.old[:7]} to {rebased.new[:7]}")
    record.rebased = {}
    record.note("rebased", "; ".join(said))
    store.save(record)
    log.info("task_rebased", f"{record.task_id}: rebased {'; '.join(said)}", **record.log_fields)


def _send_back(config: Config, record: Record, stuck: _Stuck) -> None:
    from groundcrew.dispatch import resuming, standings

    base, about = record.bases[stuck.repo], log.about(**record.log_fields)
    found = standings.of(config, [record]).get(record.task_id, [])
    if any(it.repo == stuck.repo and it.is_merged for it in found):
        base.failed_rebases = MOST_FAILED_REBASES  # it was merged by hand, so nothing is to do
        store.save(record)
        return
    with Lock("admission"):
        wait = turns.waits(config, [record], take_snapshot())[record.slug]
        if wait and not base.failed_rebases:
            raise CrewError(f"{stuck.why}. Its agent will be told, but {wait}.")
        base.failed_rebases += 1
        record.note("not_rebased", stuck.why)
        store.save(record)
        said = f"{record.task_id} was not rebased: {stuck.why}"
        if base.failed_rebases >= MOST_FAILED_REBASES:
            about.warn("rebase_given_up", f"{said}. Rebase it yourself, or tell its agent to.")
            return
        resuming.relaunch(config, record, None, fresh=False, message=stuck.request)
    about.warn("rebase_sent_back", f"{said}. Its agent has been told.")
