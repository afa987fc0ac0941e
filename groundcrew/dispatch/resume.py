"""`crew resume`: reopens a paused or dead run, or follows up on a completed one."""

from groundcrew.config.model import Config
from groundcrew.dispatch import claims, provisioning, reconcile
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.errors import CrewError
from groundcrew.run import health, ledger, store, writeback
from groundcrew.run.record import Record
from groundcrew.sandbox import runner
from groundcrew.session import launch, presence
from groundcrew.sources.backlog import Backlog


def resume(config: Config, found: Record, *, fresh: bool, message: str | None) -> Record:
    runner.require()
    with holding(found) as record:
        session = reconcile.settle_for_command(config, record)
        task_id = record.task_id
        if record.state == "running" and session and session.alive:
            raise CrewError(
                f"{task_id} is already running. `crew attach {task_id}` shows it; to give it a "
                f"message from here, `crew pause {task_id}` first."
            )
        _require_workspace(config, record)
        if record.state == "complete" and not message:
            raise CrewError(
                f"{task_id} is complete ({record.outcome}). "
                f"`crew resume {task_id} --message TEXT` reopens it with your feedback."
            )
        _require_agent(config, record.agent_profile, fresh=fresh, message=message)
        if record.state == "complete" or record.unclaimed:
            record = _claim_again(Backlog(config), record)
        if message:
            record.note("feedback", message)
        presence.close(session)
        provisioning.start_agent(config, record, reopen=not fresh, message=message)
    health.forgive(record.agent_profile)
    return record


def _require_workspace(config: Config, record: Record) -> None:
    workspace = workspace_of(config, record)
    for folder in (workspace.directory, *map(workspace.worktree, record.repos)):
        if not folder.is_dir():
            raise CrewError(
                f"{record.task_id} has no worktree to resume in: {folder} is missing. Run "
                f"`crew cleanup {record.task_id}`, then `crew start {record.task_id}`."
            )


def _require_agent(config: Config, name: str, *, fresh: bool, message: str | None) -> None:
    profile = config.agents.profiles.get(name)
    if profile is None:
        raise CrewError(f'{config.file} no longer has the agent profile "{name}". Put it back.')
    launch.check_config(config, name)
    if program := launch.missing_agent(config, name):
        raise CrewError(launch.not_found(program, name))
    key = "resume" if profile.resume and not fresh else "command"
    template = getattr(profile, key)
    if message and template and "{{prompt}}" not in template.replace(" ", ""):
        raise CrewError(
            f"agents.profiles.{name}.{key} has no {{{{prompt}}}}, so the message would be lost. "
            f"Add it{', or start a new conversation with --fresh' if key == 'resume' else ''}."
        )


def _claim_again(backlog: Backlog, earlier: Record) -> Record:
    task_id = earlier.task_id
    memory = ledger.load(task_id)
    writeback.flush(memory, backlog.update)
    if any(unsent.is_completion for unsent in memory.outbox):
        raise CrewError(f"{task_id}: its source must first hear how the last run ended. Try later.")
    record = earlier.follow_up()
    store.save(record)  # so that a crash leaves a paused run, not a claim that nobody knows of
    if refusal := claims.claim(backlog, record):
        store.save(earlier)
        raise CrewError(f"{task_id} was not resumed ({refusal.reason}): {refusal.detail or ''}")
    return record
