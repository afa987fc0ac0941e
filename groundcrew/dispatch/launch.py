"""Takes a claimed task to a running agent, or rolls it back and tells its source."""

import time

from groundcrew.config.model import Config
from groundcrew.dispatch import claims, neighbours, provisioning
from groundcrew.dispatch.admission import Seat, branches_to_make
from groundcrew.dispatch.workspaces import roll_back, workspace_of
from groundcrew.foundation import wake_up
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.notify import changes
from groundcrew.run import health, store, writeback
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace.clones import Clones

log = Log("dispatch")


def launch(config: Config, backlog: Backlog, clones: Clones, seat: Seat) -> bool:
    """Says whether it worked; a failure is logged."""
    record, stage = seat.record, "provision"
    try:
        presence.close(seat.old_session)
        if earlier := record.replaces:
            from groundcrew.dispatch import past
            from groundcrew.dispatch.remembering import measure, remember

            remember(config, earlier, "replaced", measure(config, earlier))
            past.prune()
        _provision(config, clones, record)
        stage = "launch"
        provisioning.start_agent(config, record)
    except neighbours.NotOurs as error:  # both claimed it at once, and the other will report
        log.warn("dispatch_withdrawn", f"{record.task_id}: {error}", **record.log_fields)
        claims.withdraw(record)
        return False
    except Exception as error:  # whatever it is, the source must hear of it
        why = describe(error)
        log.error(
            f"{stage}_failed", f"{record.task_id}: {stage} failed: {why}", **record.log_fields
        )
        ending = Ending(outcome="failed", reason=stage, message=why)
        _fail(config, backlog, record, ending, _culprit(record, error))
        return False
    finally:
        seat.lock.release()
    for repo in record.repos:
        health.forgive(health.culprit("repo", repo))
    if SessionFolder(record.slug).exit():  # it woke the watcher while its slot still looked taken
        wake_up.send()
    return True


def _provision(config: Config, clones: Clones, record: Record) -> None:
    workspace = workspace_of(config, record)
    # Noted at admission, but a person may have made or deleted one during the claim.
    if (new := branches_to_make(clones, record.repos, workspace)) != record.new_branches:
        record.new_branches = new
        store.save(record)
    neighbours.take(workspace, record.repos)
    workspace = provisioning.on_its_bases(config, record, clones, record.repos)
    provisioning.provisioner(config, workspace, record, clones).provision(record.repos)


def _culprit(record: Record, error: Exception) -> str:
    repo = error.repo if isinstance(error, CrewError) else None
    return health.culprit("repo", repo) if repo else record.agent_profile


def _fail(config: Config, backlog: Backlog, record: Record, ending: Ending, culprit: str) -> None:
    try:
        # The record's write may have failed with the agent already at work; a tick adopts it.
        if record.was_launched or SessionFolder(record.slug).has_started(record.run_id):
            return
        _undo(config, record)
        writeback.complete(record, ending, backlog.update)
        failure = health.Failure(record.task_id, time.time(), (ending.message or "")[:200])
        health.note_failure(culprit, failure)
        changes.announce(config, record)
    except (OSError, CrewError) as error:
        message = f"{record.task_id}: the next tick will clear it: {describe(error)}"
        log.error("rollback_failed", message, **record.log_fields)


def _undo(config: Config, record: Record) -> None:
    """A workspace that cannot be removed safely stays; the run fails all the same."""
    try:
        roll_back(config, record)
    except CrewError as error:
        log.warn("rollback_refused", f"{record.task_id}: {error}", **record.log_fields)
    else:
        if not record.inherited_workspace:
            record.repos = []  # or a cleanup would delete a branch that was there before
