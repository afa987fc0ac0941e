"""The whole report as Markdown. Other people's text is in code spans, where nothing is markup."""

import re
from collections.abc import Iterator

from groundcrew.foundation.text import one_line
from groundcrew.status import figures, parts, standing_words
from groundcrew.status.model import Account, Problem
from groundcrew.status.report import wording
from groundcrew.status.report.model import Report

_ESCAPED_BAR = r"\|"


def render(report: Report) -> str:
    lines = [f"# {wording.headline(report)}"]
    if report.problems:
        lines += ["", "## Needs you", ""]
        lines += [line for problem in report.problems for line in _problem(problem)]
    if report.tasks:
        lines += ["", "## Tasks", "", _row("task", *wording.COLUMNS)]
        lines.append("|---" * (1 + len(wording.COLUMNS)) + "|")
        lines += [_row(code(task.task_id), *wording.cells(task)) for task in report.tasks]
        lines += ["", wording.totals(report)]
    for task in report.tasks:
        lines += ["", f"### {code(task.task_id)}", "", *(f"- {it}" for it in _facts(task))]
    return "\n".join(lines)


def code(text: str) -> str:
    text = one_line(text) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " if len(fence) > 1 else ""
    return f"{fence}{gap}{text}{gap}{fence}"


def _row(*cells: str) -> str:
    return f"| {' | '.join(cell.replace('|', _ESCAPED_BAR) for cell in cells)} |"


def _problem(problem: Problem) -> Iterator[str]:
    whose = f"{code(problem.task_ids[0])} " if len(problem.task_ids) == 1 else ""
    yield f"- {whose}**{problem.kind}**: {code(problem.message)}"
    yield f"  - Next: {code(problem.command)}"


def _facts(task: Account) -> Iterator[str]:
    if task.title:
        yield f"Title: {code(task.title)}"
    gone = f", and {task.gone.how} on {figures.moment(task.gone.ts)}" if task.gone else ""
    yield f"State: {task.condition} since {figures.moment(task.since)}{gone}"
    if task.activity:
        yield f"Agent: {code(parts.activity_summary(task.activity))}"
    for work in task.work:
        yield f"Observed: {code(parts.work_summary(work))}"
    for line in (*standing_words.lines(task.standings), *parts.check_lines(task)):
        yield f"Observed: {code(line)}"
    for line in parts.reported_lines(task.reported):
        yield f"Reported: {code(line)}"
    if task.gone and task.gone.saved:
        yield f"Attic: {code(task.gone.saved)}"
    yield f"Tokens of {code(task.agent_profile)}: {figures.usage_in_full(task.usage)}"
