"""What the dashboard lists, and what it says of the selected row."""

import msgspec

from groundcrew.foundation import names
from groundcrew.foundation.clock import age
from groundcrew.foundation.terminal import Page, clipped, columns
from groundcrew.foundation.text import one_line
from groundcrew.status import parts, standing_words
from groundcrew.status.model import Overview, Problem, RunView
from groundcrew.status.sections import arrange, headline

_MOST_QUEUED = 100


class Row(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    task_id: str | None
    state: str
    age: str = ""
    title: str
    note: str = ""
    run: RunView | None = None
    problems: list[Problem] = []


def rows_of(overview: Overview) -> list[Row]:
    sections = arrange(overview)
    runs = [
        Row(
            key=entry.run.task_id,
            task_id=entry.run.task_id,
            state=_state_of(entry.run, entry.problems),
            age=age(entry.run.shown[1]),
            title=entry.run.title,
            run=entry.run,
            problems=entry.problems,
        )
        for entry in sections.entries
    ]
    others = [
        Row(
            key=f"{problem.kind} {problem.message}",
            task_id=problem.task_ids[0] if len(problem.task_ids) == 1 else None,
            state=problem.kind,
            title=problem.message,
            problems=[problem],
        )
        for problem in sections.other_problems
    ]
    sources = [
        Row(key=f"source {s.name}", task_id=None, state="unavailable", title=s.name, note=s.error)
        for s in overview.sources
        if s.error
    ]
    have_runs = {run.task_id for run in overview.runs}
    queued = [
        Row(
            key=entry.task_id,
            task_id=entry.task_id,
            state=entry.reason,
            title=entry.title or "",
            note=parts.why_waiting(entry, overview.base_directory) or entry.title or "",
        )
        for entry in overview.queue[:_MOST_QUEUED]
        if entry.task_id not in have_runs
    ]
    urgent = len(sections.attention)
    return runs[:urgent] + others + sources + runs[urgent:] + queued


def _state_of(run: RunView, problems: list[Problem]) -> str:
    words = [run.shown[0], *(it.kind for it in problems), standing_words.word(run.standings)]
    return ", ".join(dict.fromkeys(filter(None, words)))


def table(rows: list[Row], width: int) -> list[str]:
    page = Page(width, colour=True)
    labels = _labels([one_line(row.task_id or "") for row in rows], width)
    id_width = max(map(columns, labels), default=0)
    state_width = max((len(row.state) for row in rows), default=0)
    for row, label in zip(rows, labels, strict=True):
        page.row(
            (label, id_width, "bold"),
            (row.state, state_width, parts.style_of(row.state)),
            (row.age, 3, "dim"),
            rest=row.title,
            indent=0,
        )
    return page.lines


def _labels(task_ids: list[str], width: int) -> list[str]:
    """Nobody types these, so long ones give way to the titles. Their ends tell them apart."""
    sources = {names.split_task_id(task_id)[0] for task_id in task_ids if task_id}
    if len(sources) == 1 and any(columns(task_id) > width // 3 for task_id in task_ids):
        task_ids = [names.split_task_id(task_id)[1] for task_id in task_ids]
    return [clipped(task_id[::-1], width * 2 // 5)[::-1] for task_id in task_ids]


def banner(overview: Overview) -> str:
    notes = [f"{s.name} not heard from" for s in overview.sources if s.state == "not-asked"]
    unconfined = [s.name for s in overview.sources if s.sandbox == "off"]
    if overview.sandbox == "off":
        notes.append("sandbox off")
    elif unconfined:
        notes.append(f"sandbox off for {', '.join(unconfined)}")
    if not overview.watching:
        notes.append("no watcher (`crew start --watch`)")
    return headline(overview, arrange(overview)) + (f"\n{', '.join(notes)}" if notes else "")


def details(row: Row, width: int) -> str:
    """With colours as a terminal's escapes, none of which comes from the task."""
    page = Page(width, colour=True)
    for problem in row.problems:  # its last lines are in the screen below
        parts.add_problem(page, msgspec.structs.replace(problem, last_lines=[]), indent=0)
    if row.note:
        page.paragraph(row.note)
    if row.run:
        parts.add_activity(page, row.run, indent=0)
        parts.add_work(page, row.run, indent=0)
    return "\n".join(page.lines)
