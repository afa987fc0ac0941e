"""Reopens a delivered task's conversation, with what its pull requests need."""

from msgspec.structs import replace

from groundcrew.bundling.answers import BundleError
from groundcrew.config.model import Config
from groundcrew.dispatch import reclaim, reopening, resuming
from groundcrew.dispatch.pull_requests import events, message
from groundcrew.dispatch.pull_requests.decide import MOST_ROUNDS, Decision
from groundcrew.dispatch.pull_requests.forges import Forges
from groundcrew.dispatch.pull_requests.notes import reference_of
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.forges.protocol import Check
from groundcrew.foundation.log import Log
from groundcrew.run.ending import Ending
from groundcrew.run.following import Following, Untold
from groundcrew.run.record import Record
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import marker

# A matrix of jobs tends to fail in one way, and each log is a request.
_MOST_LOGS = 5

log = Log("dispatch")


def compose(config: Config, forges: Forges, record: Record, decision: Decision) -> message.Message:
    """Raises at a rate limit, since the logs are worth waiting for."""
    logs, following = {}, record.following or Following()
    red = [(it, it.subject) for it in decision.tell if isinstance(it.subject, Check)]
    for event, check in red[:_MOST_LOGS]:
        published = following.published[event.repo]
        reference = reference_of(published)
        try:
            with forges.calling(published.forge) as forge:
                logs[event.key] = forge.log(reference, check.id) if reference else ""
        except BundleError as error:
            if error.retry_at:
                raise
            problem = f"{record.task_id}: no log of {check.name[:100]}: {error}"
            log.warn("check_log_missing", problem, **record.log_fields)
    branch = workspace_of(config, record).branch
    return message.compose(decision.tell, logs, config.settings.git.remote, branch)


def reopened(
    config: Config, backlog: Backlog, earlier: Record, decision: Decision, told: message.Message
) -> Record:
    """Not saved yet. One write then holds the message, whose events are heard at the launch."""
    reopening.take_workspace(config, earlier)
    record = reclaim.follow_up(backlog, earlier)
    following = record.following or Following()
    file = marker.write_note(workspace_of(config, record), "follow-up.md", told.text)
    said = [event for event in decision.tell if event.key in told.keys]
    untold = Untold(
        keys=told.keys,
        repos=sorted({event.repo for event in said}),
        delivery=Ending("delivered", message=earlier.message, commits=earlier.commits),
        checks=earlier.checks,
        rounds=decision.round - 1,
    )
    record.following = replace(following, untold=untold, rounds=decision.round, file=str(file))
    record.feedback, record.launch_owed = told.text, True
    about = events.in_brief(said)
    record.note("followed_up", f"round {decision.round} of {MOST_ROUNDS}, for {about}")
    return record


def launch(
    config: Config, backlog: Backlog, record: Record, earlier: Record, session: Session | None
) -> None:
    """`earlier` is `record` itself if an earlier tick saved it. The caller holds its lock."""
    reopening.take_workspace(config, record)
    resuming.launch(config, backlog, record, earlier, session)
    if why := record.latest("followed_up"):
        log.info("followed_up", f"{record.task_id} is reopened: {why.detail}", **record.log_fields)
