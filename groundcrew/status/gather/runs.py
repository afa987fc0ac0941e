"""How each run is doing: its record, set beside what git and tmux show."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from groundcrew.config.model import Config
from groundcrew.dispatch import checking
from groundcrew.foundation.clock import stamp
from groundcrew.foundation.text import some_of
from groundcrew.run import store
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.run.snapshot import Snapshot, cause_of_death
from groundcrew.sandbox import refusals
from groundcrew.sandbox.network import denials
from groundcrew.session import screens
from groundcrew.session.folder import SessionFolder
from groundcrew.status.gather import activities
from groundcrew.status.gather.disagreements import of_another_state
from groundcrew.status.model import Problem, Reported, RunView, ShownCondition, crew
from groundcrew.workspace.observe import Observed

_LINES_OF_A_CHECK = 6


def view(
    config: Config,
    record: Record,
    snapshot: Snapshot,
    observed: list[Observed],
    still: screens.Stillness | None,
) -> RunView:
    condition = "quiet" if still else _shown_condition(record, snapshot)
    alive = snapshot.is_alive(record.slug)
    activity = snapshot.activity_of(record)
    return RunView(
        task_id=record.task_id,
        title=record.title,
        run_id=record.run_id,
        agent_profile=record.agent_profile,
        state=record.state,
        outcome=record.outcome,
        reason=record.reason,
        condition=condition,
        since=stamp(still.since) if still else _since(record, condition),
        activity=activities.view(activity, snapshot.trouble_of(record)) if activity else None,
        session_name=record.session_name,
        session=("alive" if alive else "none") if snapshot.tmux_answered else "unknown",
        workspace_directory=record.workspace_directory,
        after=record.after,
        observed=observed,
        checks=record.latest_checks,
        checking=record.delivery is not None and checking.is_under_way(record.slug),
        reported=reported(record),
        denied_hosts=denials.denied_hosts(record.slug, config.settings.sandbox),
    )


def reported(record: Record) -> Reported:
    progress = record.latest("progress")
    return Reported(
        artifacts=record.artifacts,
        progress=progress.detail if progress else None,
        message=None if record.reason else record.message,
    )


def problems(run: RunView, record: Record, still: screens.Stillness | None) -> Iterator[Problem]:
    # As in a copy of a state folder, from where nothing else about the run can be told.
    workspace = Path(run.workspace_directory)
    if run.session != "alive" and (foreign := of_another_state(workspace, [run.task_id])):
        yield foreign
        return
    for problem in (*_agent_problems(run, record, still), *_workspace_problems(run, record)):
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


def refused(record: Record) -> Iterator[Problem]:
    if noted := refusals.noted(record.slug):
        *earlier, latest = noted
        yield Problem(
            kind="refused",
            message=f"crew refused {latest.what}: {latest.why}",
            last_lines=[f"before that, {it.what}: {it.why}" for it in reversed(earlier[-5:])],
            command=crew("log", record.task_id),
            task_ids=[record.task_id],
        )


def _shown_condition(record: Record, snapshot: Snapshot) -> ShownCondition:
    match condition := snapshot.confirmed_condition_of(record):
        case "complete":
            return record.outcome or "unknown"
        case "provisioning" | "ending":
            recorded = cast(ShownCondition, record.state)  # anything but complete
            return recorded if store.is_changing(record) else "interrupted"
        case "running" | "dead" | "unknown" | "paused":
            return condition


def _since(record: Record, condition: ShownCondition) -> str:
    match condition:
        case "dead" if ended := SessionFolder(record.slug).exit():
            return stamp(record.launched_at + ended.after_seconds)
        case "dead" if record.known_dead and (noted := record.latest(AGENT_ENDED)):
            return noted.ts
        case "dead" | "running" | "quiet" | "unknown":
            return stamp(record.launched_at)
        case "provisioning" | "interrupted" | "paused" | "delivered" | "failed" | "stopped":
            latest = record.latest("claimed", "paused", "restored", "completed")
            return (latest or record.events[-1]).ts


def _agent_problems(
    run: RunView, record: Record, still: screens.Stillness | None
) -> Iterator[Problem]:
    task = run.task_id
    yield from activities.problems(run)
    if still:
        yield Problem(
            kind="quiet",
            message="its screen has stopped changing; it may be waiting for you",
            command=crew("attach", task),
            last_lines=screens.last_lines(still.screen),
        )
    elif run.condition == "dead":
        folder = SessionFolder(record.slug)
        lines = screens.last_lines(folder.last_screen())
        yield Problem(
            kind="dead",
            message=f"its agent ended without `crew done` ({cause_of_death(record)})",
            command=crew("resume", task),
            last_lines=lines,
            output_file=str(folder.screen) if lines else None,
        )
    elif run.condition == "interrupted":
        message = "crew was stopped while it worked on this run; the next tick settles it"
        yield Problem(kind="interrupted", message=message, command=crew("start"))
    elif run.reason == "verify" and run.checks:
        yield Problem(
            kind="failed",
            message=f"its delivery was {record.message}",
            command=crew("resume", task, "--message", "Make the check pass"),
            last_lines=record.checks[-1].last_lines[-_LINES_OF_A_CHECK:],
            output_file=record.checks[-1].output_file,
        )
    elif run.condition == "failed" and run.reason:
        message = f"at {run.reason}: {record.message or 'no cause was recorded'}"
        yield Problem(kind="failed", message=message, command=crew("start", task))
    elif run.condition == "failed":
        command = crew("resume", task, "--message", "Try another way")
        message = "reported with `crew done --outcome failed`"
        yield Problem(kind="failed", message=message, command=command)
    elif run.condition == "paused" and run.session == "alive":
        message = f"the run is paused, but its session {run.session_name} is alive"
        yield Problem(kind="stray", message=message, command=crew("attach", task))
    elif run.condition == "paused" and record.at_limit:
        message = record.at_limit + ("; resuming gives it more" if record.limits_reached else "")
        yield Problem(kind="limit", message=message, command=crew("resume", task))


def _workspace_problems(run: RunView, record: Record) -> Iterator[Problem]:
    task = run.task_id
    if record.is_empty_delivery:
        message = f"it was delivered with no commits in {some_of(record.repos)}"
        command = crew("resume", task, "--message", "Nothing was committed")
        yield Problem(kind="empty", message=message, command=command)
    missing = [seen.repo for seen in run.observed if not seen.present]
    if missing and record.was_launched and not run.is_complete:
        message = f"its worktree of {some_of(missing)} is gone from {run.workspace_directory}"
        yield Problem(kind="missing", message=message, command=crew("cleanup", task))
    for seen in (seen for seen in run.observed if seen.unsynced):
        clone = os.path.join(record.base_directory or "", seen.repo)
        command = f"git -C {shlex.quote(clone)} log --all --graph --oneline"
        yield Problem(kind="unsynced", message=f"{seen.repo}: {seen.unsynced}", command=command)
    # Uncommitted changes are only a problem once no agent is going to commit them.
    dirty = [f"{seen.repo}/{path}" for seen in run.observed for path in seen.dirty]
    if dirty and run.is_complete:
        message = f"{some_of(dirty)}; commit that, or let cleanup move it to the attic"
        yield Problem(kind="dirty", message=message, command=crew("cleanup", task, "--force"))
