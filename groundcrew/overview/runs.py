"""How each run is doing: its record, set beside what git and tmux show."""

import shlex
from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import attention, screens
from groundcrew.dispatch.situation import Situation
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.overview.model import Condition, Observed, Problem, Reported, RunView, crew
from groundcrew.overview.wording import some_of
from groundcrew.run import store
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.sandbox import denials
from groundcrew.session.folder import SessionFolder
from groundcrew.workspace import observe


def observe_run(config: Config, record: Record) -> list[Observed]:
    found = observe.observe(
        workspace_of(config, record), record.repos, config.settings.git, changes=True
    )
    return [
        msgspec.convert(msgspec.to_builtins(facts) | {"unknown": facts.problem}, Observed)
        for facts in found
    ]


def view(
    config: Config,
    record: Record,
    situation: Situation,
    observed: list[Observed],
    still: screens.Stillness | None,
    *,
    tmux_answered: bool,
) -> RunView:
    condition = "quiet" if still else _condition(record, situation, tmux_answered)
    progress, alive = record.latest("progress"), situation.is_alive(record.slug)
    return RunView(
        task_id=record.task_id,
        title=record.title,
        run_id=record.run_id,
        agent_profile=record.agent_profile,
        state=record.state,
        outcome=record.outcome,
        reason=record.reason,
        condition=condition,
        since=_stamp(still.since) if still else _since(record, condition),
        session_name=record.session_name,
        session=("alive" if alive else "none") if tmux_answered else "unknown",
        workspace_directory=record.workspace_directory,
        observed=observed,
        reported=Reported(
            artifacts=record.artifacts,
            progress=progress.detail if progress else None,
            message=None if record.reason else record.message,
        ),
        denied_hosts=denials.denied_hosts(record.slug, config.settings.sandbox),
    )


def problems(run: RunView, record: Record, still: screens.Stillness | None) -> Iterator[Problem]:
    for problem in (*_agent_problems(run, record, still), *_workspace_problems(run)):
        problem.task_ids = [run.task_id]
        yield problem


def denied(run: RunView, config: Config) -> Iterator[Problem]:
    if run.denied_hosts:
        line = denials.config_line(run.denied_hosts, config.settings.sandbox)
        yield Problem(
            kind="denied",
            message=f"the sandbox refused {some_of(run.denied_hosts, 10)}",
            config_line=line,
            command=f"$EDITOR {shlex.quote(str(config.file))}",
            task_ids=[run.task_id],
        )


def _condition(record: Record, situation: Situation, tmux_answered: bool) -> Condition:
    if record.state == "complete":
        return record.outcome or "unknown"
    half_ended = situation.ledgers.of(record.task_id).ending_of(record)
    if half_ended or record.state == "provisioning":
        at_work = store.lock(record.slug).is_held() or store.load(record.slug) != record
        return record.state if at_work else "interrupted"
    if record.state == "paused":
        return "paused"
    if not tmux_answered:
        return "unknown"
    return "dead" if attention.is_dead(record, situation.sessions.get(record.slug)) else "running"


def _since(record: Record, condition: Condition) -> str:
    if condition == "dead":
        if ended := SessionFolder(record.slug).exit():
            return _stamp(record.launched_at + ended.after_seconds)
        if record.known_dead and (noted := record.latest(AGENT_ENDED)):
            return noted.ts
    if record.state == "running":
        return _stamp(record.launched_at)
    return (record.latest("claimed", "paused", "restored", "completed") or record.events[-1]).ts


def _agent_problems(
    run: RunView, record: Record, still: screens.Stillness | None
) -> Iterator[Problem]:
    task = run.task_id
    if still:
        yield Problem(
            kind="quiet",
            message="its screen has stopped changing; it may be waiting for you",
            command=crew("attach", task),
            last_lines=screens.last_lines(still.screen),
        )
    elif run.condition == "dead":
        yield Problem(
            kind="dead",
            message=f"its agent ended without `crew done` ({attention.cause_of_death(record)})",
            command=crew("resume", task),
            last_lines=screens.last_lines(SessionFolder(record.slug).last_screen()),
        )
    elif run.condition == "interrupted":
        message = "crew was stopped while it worked on this run; the next tick settles it"
        yield Problem(kind="interrupted", message=message, command=crew("start"))
    elif run.condition == "failed" and run.reason:
        message = f"at {run.reason}: {record.message or 'no cause was recorded'}"
        yield Problem(kind="failed", message=message, command=crew("start", task))
    elif run.condition == "failed":
        command = crew("resume", task, "--message", "Try another way")
        message = "reported with `crew done --outcome failed`"
        yield Problem(kind="failed", message=message, command=command)
    elif run.state == "paused" and run.session == "alive":
        message = f"the run is paused, but its session {run.session_name} is alive"
        yield Problem(kind="stray", message=message, command=crew("attach", task))


def _workspace_problems(run: RunView) -> Iterator[Problem]:
    task = run.task_id
    missing = [seen.repo for seen in run.observed if not seen.present]
    if missing and run.state in ("running", "paused"):
        message = f"its worktree of {some_of(missing)} is gone from {run.workspace_directory}"
        yield Problem(kind="missing", message=message, command=crew("cleanup", task))
    # Uncommitted changes are only a problem once no agent is going to commit them.
    dirty = [f"{seen.repo}/{path}" for seen in run.observed for path in seen.dirty]
    if dirty and run.state == "complete":
        message = f"{some_of(dirty)}; commit that, or let cleanup move it to the attic"
        yield Problem(kind="dirty", message=message, command=crew("cleanup", task, "--force"))


def _stamp(epoch: float) -> str:
    return datetime.fromtimestamp(epoch, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
