"""Lays out `crew status TASK`."""

import json
import shlex

from groundcrew.foundation import clock
from groundcrew.foundation.clock import age
from groundcrew.foundation.terminal import Page
from groundcrew.foundation.text import abbreviated, some_of
from groundcrew.status import figures, parts, standing_words
from groundcrew.status.model import Account, Gone, RunView, Story, Waiting, crew
from groundcrew.workspace.model import RemovalPreview

_MOST_COMMITS = 20
_MOST_FILES = 20


def render(page: Page, story: Story) -> None:
    run, waiting, account = story.run, story.waiting, story.account
    title = (account.title if account else waiting.title if waiting else "") or ""
    page.row((story.task_id, 0, "bold"), rest=title, indent=0)
    if run:
        _add_facts(page, run)
    if account:
        _add_account(page, account)
    if source := story.source:
        _fact(page, "source", f"{source.name} ({parts.source_facts(source)})")
        if source.error:
            page.paragraph(source.error, lead=" " * 13, style="red")
    if story.problems:
        page.heading("Needs attention")
        for problem in story.problems:
            parts.add_problem(page, problem, indent=2)
    if waiting:
        _add_waiting(page, waiting, story.base_directory)
    if run:
        _add_history(page, story)
        _add_observed(page, run)
    elif account and account.gone:
        _add_history(page, story)
        _add_last_seen(page, account, account.gone)
    if account:
        page.heading("What crew was told (reported)")
        page.paragraph("\n".join(parts.reported_lines(account.reported)) or "nothing", lead="  ")
    if run:
        _add_cleanup(page, story)
    page.heading("Log")
    if account and account.usage:
        page.verbatim(f"$ {crew('log', story.task_id)}", indent=2)
    field = f'"taskId":{json.dumps(story.task_id, ensure_ascii=False)}'
    page.verbatim(f"$ {shlex.join(['grep', '-F', field, story.log_file])}", indent=2)
    if story.sandbox == "off":
        page.heading(parts.SANDBOX_OFF, "yellow")


def _fact(page: Page, label: str, value: str) -> None:
    page.paragraph(value, lead=f"  {label:11}", lead_style="dim")


def _add_facts(page: Page, run: RunView) -> None:
    when = f"{age(run.since)} ago" if run.is_complete else f"for {age(run.since)}"
    recorded = "" if run.state == run.condition else f" (the run is {run.state})"
    _fact(page, "state", f"{run.condition} {when}{recorded}")
    if run.activity:
        _fact(page, "agent", parts.activity_summary(run.activity))
    _fact(page, "run", f"{run.run_id}, with agent {run.agent_profile}")
    _fact(
        page, "session", "none" if run.session == "none" else f"{run.session_name}, {run.session}"
    )
    if run.after:
        _fact(page, "after", run.after)
    _fact(page, "workspace", abbreviated(run.workspace_directory))


def _add_account(page: Page, account: Account) -> None:
    if gone := account.gone:
        ended = f"{account.condition} {age(account.since)} ago"
        _fact(page, "state", f"{ended}, and {gone.how} {age(gone.ts)} ago")
        _fact(page, "run", f"{account.run_id}, with agent {account.agent_profile}")
    if account.seconds is not None:
        _fact(page, "time", figures.duration(account.seconds))
        _fact(page, "tokens", figures.usage_in_full(account.usage))


def _add_last_seen(page: Page, account: Account, gone: Gone) -> None:
    page.heading(f"What git showed when it was {gone.how} (observed)")
    for work in account.work:
        page.paragraph(parts.work_summary(work), lead="  ")
        for commit in work.newest_commits:
            page.paragraph(commit.subject, lead=f"    {commit.sha[:7]}  ", lead_style="dim")
    for line in parts.check_lines(account):
        page.paragraph(line, lead="  ")
    if not account.work:
        page.paragraph("nothing: the workspace had no repo", lead="  ")
    if gone.saved:
        page.paragraph(gone.saved, lead="  ")


def _add_waiting(page: Page, waiting: Waiting, base_directory: str) -> None:
    title = "Not starting" if waiting.reason == "ineligible" else "Queued"
    page.heading(f"{title}, as of {age(waiting.as_of)} ago" if waiting.as_of else title)
    wait = waiting.wait
    why = wait.explained(base_directory) if wait else waiting.detail or "the next tick starts it"
    page.paragraph(why, lead=f"  {waiting.reason}: ", lead_style=parts.style_of(waiting.reason))
    force = ["--force"] if wait and wait.yields_to_force else []
    if force or waiting.reason != "ineligible":
        page.verbatim(f"$ {crew('start', waiting.task_id, *force)}", indent=4, style="bold")


def _add_history(page: Page, story: Story) -> None:
    page.heading("History")
    for event in story.events:
        when = clock.to_the_second(event.ts)
        text = event.event.replace("_", " ") + (f": {event.detail}" if event.detail else "")
        page.paragraph(text, lead=f"  {when}  ", lead_style="dim")


def _add_observed(page: Page, run: RunView) -> None:
    page.heading(f"What git {'and the forge show' if run.pull_requests else 'shows'} (observed)")
    for seen in run.observed:
        page.paragraph(parts.git_summary(seen), lead="  ")
        if seen.present and not seen.unknown:
            page.paragraph(seen.branch or "none (detached)", lead="    branch   ", lead_style="dim")
        for commit in seen.commits[:_MOST_COMMITS]:
            page.paragraph(commit.subject, lead=f"    {commit.sha[:7]}  ", lead_style="dim")
        for label, paths in (("changed", seen.changed), ("dirty", seen.dirty)):
            if paths:
                page.paragraph(some_of(paths, _MOST_FILES), lead=f"    {label:9}", lead_style="dim")
    for line in (*standing_words.lines(run.standings), *parts.check_lines(run)):
        page.paragraph(line, lead="  ")
    if not run.observed:
        page.paragraph("nothing: the workspace has no repo", lead="  ")


def _add_cleanup(page: Page, story: Story) -> None:
    forecast, outcome = story.cleanup or RemovalPreview(), story.cleanup_outcome
    page.heading("Cleanup")
    if forecast.refusal:
        text = f"would refuse: {forecast.refusal}"
    else:
        stops = f"end the run as {outcome} and " if outcome else ""
        saves = forecast.saves or "would lose nothing"
        text = f"would {stops}remove the workspace; it {saves}"
    page.paragraph(text, lead="  ")
    force = ["--force"] if forecast.refusal else []
    page.verbatim(f"$ {crew('cleanup', story.task_id, *force)}", indent=2)
