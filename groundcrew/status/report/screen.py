"""Lays the report out on one screen. Whatever does not fit is counted."""

from groundcrew.foundation.terminal import Page, Style, clipped, columns
from groundcrew.foundation.text import count, one_line, some_of
from groundcrew.status import parts, standing_words
from groundcrew.status.model import Account, Problem
from groundcrew.status.report import wording
from groundcrew.status.report.model import Report

_LINES_IN_A_PIPE = 50
# The table's heading, the totals with the gaps before both, a count of the rest, and a prompt.
_LINES_AROUND_TASKS = 7
_FEWEST_TASKS = 3
_REST = "`crew report --markdown` has them all"
_STYLES: dict[str, Style] = {"passed": "green", "failed": "red", "stale": "yellow"}


def render(page: Page, report: Report) -> None:
    height = (page.height or _LINES_IN_A_PIPE) - _LINES_AROUND_TASKS
    page.heading(wording.headline(report))
    if report.problems:
        page.heading("Needs you")
        for_tasks = min(len(report.tasks), max(height // 3, _FEWEST_TASKS))
        _add_problems(page, report.problems, height - for_tasks)
    if report.tasks:
        page.lines.append("")
        _add_tasks(page, report.tasks, max(height + 1 - len(page.lines), _FEWEST_TASKS))
        page.heading(wording.totals(report), "plain")


def _add_problems(page: Page, problems: list[Problem], last_line: int) -> None:
    most = max((last_line - len(page.lines) - 1) // 2, 1)
    for problem in problems[:most]:
        whose = problem.task_ids if len(problem.task_ids) == 1 else []
        kind = (f"{problem.kind}:", 0, parts.style_of(problem.kind))
        page.row(*((task_id, 0, "bold") for task_id in whose), kind, rest=problem.message)
        page.verbatim(f"$ {problem.command}", indent=4, style="bold")
    if hidden := len(problems[most:]):
        page.row(rest=f"and {hidden:,} more; `crew status` has them all")


def _add_tasks(page: Page, tasks: list[Account], room: int) -> None:
    shown = tasks[:room]
    rows = [wording.cells(task) for task in shown]
    widths = [max(map(columns, column)) for column in zip(wording.COLUMNS, *rows, strict=True)]
    widest_id = page.width - sum(width + 2 for width in widths) - 2
    id_width = max((size for it in shown if (size := columns(it.task_id)) <= widest_id), default=4)
    heading = zip(("task", *wording.COLUMNS), (id_width, *widths), strict=True)
    page.row(*((text, width, "dim") for text, width in heading))

    def lines_of(task: Account) -> int:
        return 1 + (columns(task.task_id) > id_width)

    while len(shown) > 1 and sum(map(lines_of, shown)) > room:
        shown.pop()
    spare = room - sum(map(lines_of, shown))
    for task, (condition, check, *others) in zip(shown, rows, strict=False):
        styled: list[tuple[str, int, Style]] = [
            (condition, widths[0], parts.style_of(condition)),
            (check, widths[1], _STYLES.get(check, "plain")),
        ]
        styled += [(text, width, "plain") for text, width in zip(others, widths[2:], strict=True)]
        has_links = bool(task.reported.artifacts or task.pull_requests)
        has_own_line = spare >= len(shown) or (spare > 0 and has_links)
        rest = "" if has_own_line else _about(task)
        parts.add_task_row(page, task.task_id, id_width, *styled, rest=rest)
        if has_own_line:
            page.verbatim(clipped(_about(task), page.width - 4), indent=4, style="dim")
            spare -= spare < len(shown)
    if hidden := len(tasks) - len(shown):
        page.row(rest=f"and {count(hidden, 'more task')}; {_REST}")


def _about(task: Account) -> str:
    """Its pull requests and artifacts come first, since the end of a line may be cut."""
    pulls = {it.url: f"{it.url} ({it.brief})" for it in task.pull_requests if it.url}
    others = [it.locator for it in task.reported.artifacts if it.locator not in pulls]
    artifacts = some_of([*pulls.values(), *others])
    gone = task.gone and f"({task.gone.how})"
    until = task.activity and task.activity.until and parts.activity_summary(task.activity)
    standing = (word := standing_words.word(task.standings)) and f"[{word}]"
    return "  ".join(one_line(it) for it in (until, artifacts, standing, task.title, gone) if it)
