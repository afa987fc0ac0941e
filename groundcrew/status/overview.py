"""Lays out `crew status`: what needs attention, what runs, what is delivered, what waits."""

from collections import Counter

from groundcrew.foundation.clock import age
from groundcrew.foundation.terminal import Page, columns
from groundcrew.foundation.text import in_bytes
from groundcrew.status import parts
from groundcrew.status.model import Overview, Waiting, crew
from groundcrew.status.sections import Entry, arrange, headline

_MOST_FINISHED = 20
_MOST_QUEUED = 20
_SHOWN_OF_A_LONG_QUEUE = 10
_MOST_REASONS = 8
_MOST_MALFORMED = 3
_INDENT = 4


def render(page: Page, overview: Overview) -> None:
    sections = arrange(overview)
    page.heading(headline(overview, sections))
    shown = {
        "Needs attention": (sections.attention, None),
        "Running": (sections.running, None),
        "Paused": (sections.paused, None),
        "Delivered": (sections.delivered, _MOST_FINISHED),
        "Stopped": (sections.stopped, _MOST_FINISHED),
    }
    runs = [entry.run for entries, most in shown.values() for entry in entries[:most]]
    widths = (
        parts.id_width(page, (run.task_id for run in runs)),
        max((len(run.shown[0]) for run in runs), default=0),
    )
    for title, (entries, most) in shown.items():
        others = sections.other_problems if entries is sections.attention else []
        if entries or others:
            page.heading(title)
        for entry in entries[:most]:
            _add_run(page, entry, *widths)
        for problem in others:
            parts.add_problem(page, problem, indent=2)
        if most and len(entries) > most:
            older = f"and {len(entries) - most:,} older; `crew status --json` has them all"
            page.paragraph(older, lead="  ", style="dim")
    _add_queue(page, overview)
    if overview.attic_bytes:
        page.heading(f"The attic holds {in_bytes(overview.attic_bytes)}.", "yellow")
        page.paragraph("`crew restore` lists it, and `--forget` deletes from it.", lead="  ")
    _add_sources(page, overview)
    if page.scrolls and (needing := sections.needing):
        page.heading(f"{needing}, at the top. `crew status --watch` fits one screen.", "yellow")


def _add_run(page: Page, entry: Entry, id_width: int, condition_width: int) -> None:
    run = entry.run
    word, since = run.shown
    parts.add_task_row(
        page,
        run.task_id,
        id_width,
        (word, condition_width, parts.style_of(word)),
        (age(since), 3, "dim"),
        rest=run.title,
    )
    for problem in entry.problems:
        parts.add_problem(page, problem, indent=_INDENT)
    parts.add_activity(page, run, indent=_INDENT)
    parts.add_work(page, run, indent=_INDENT)


def _add_queue(page: Page, overview: Overview) -> None:
    queue = overview.queue
    down = [source for source in overview.sources if source.error]
    if not (queue or down):
        return
    page.heading("Queue")
    for source in down:
        page.paragraph(f"The queue of {source.name} is unavailable:", lead="  ", style="red")
        page.paragraph(source.error or "", lead=" " * _INDENT)
        page.verbatim(f"$ {crew('source', 'doctor', source.name)}", indent=_INDENT, style="bold")

    first = queue if len(queue) <= _MOST_QUEUED else queue[:_SHOWN_OF_A_LONG_QUEUE]
    id_width = parts.id_width(page, (entry.task_id for entry in first))
    reason_width = max((len(it.reason) for it in first), default=0)
    for entry in first:
        parts.add_task_row(
            page,
            entry.task_id,
            id_width,
            (entry.reason, reason_width, parts.style_of(entry.reason)),
            rest=f"(as of {age(entry.as_of)} ago)" if entry.as_of else entry.title or "",
        )
        if why := parts.why_waiting(entry, overview.base_directory):
            page.paragraph(why, lead=" " * _INDENT)
    if rest := queue[len(first) :]:
        _add_summary(page, rest)
    if not overview.watching and any(entry.reason == "ready" for entry in queue):
        page.paragraph("No watcher is running. To start what is ready:", lead="  ")
        page.verbatim("$ crew start --watch", indent=_INDENT, style="bold")


def _add_summary(page: Page, rest: list[Waiting]) -> None:
    """A reason that many share keeps its detail; the rarer ones are counted by reason alone."""
    page.paragraph(f"and {len(rest):,} more; `crew status TASK` explains any one:", lead="  ")
    exact = Counter((entry.reason, entry.detail or "") for entry in rest)
    groups = Counter(dict(exact.most_common(_MOST_REASONS)))
    for (reason, _), number in (exact - groups).items():
        groups[reason, "(others)"] += number
    digits, width = len(f"{len(rest):,}"), max(len(reason) for reason, _ in groups)
    for (reason, detail), number in groups.most_common():
        page.row(
            (f"{number:,}".rjust(digits), 0, "plain"),
            (reason, width, parts.style_of(reason)),
            rest=detail,
            indent=_INDENT,
        )


def _add_sources(page: Page, overview: Overview) -> None:
    page.heading("Sources" if overview.sources else "No source is configured.")
    width = max((columns(source.name) for source in overview.sources), default=0)
    for source in overview.sources:
        page.row((source.name, width, "plain"), rest=parts.source_facts(source))
        for problem in source.malformed[:_MOST_MALFORMED]:
            page.paragraph(problem, lead="    malformed: ", lead_style="yellow")
    if overview.sandbox == "off":
        page.heading(parts.SANDBOX_OFF, "yellow")
