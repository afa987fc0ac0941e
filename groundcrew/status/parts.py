"""The pieces that the overview, a task's story and the dashboard all show."""

from collections.abc import Iterable

from groundcrew.dispatch.past import Work
from groundcrew.foundation import clock
from groundcrew.foundation.terminal import Page, Style, clipped, columns
from groundcrew.foundation.text import abbreviated, count, one_line
from groundcrew.run.checks import Check
from groundcrew.status import standing_words
from groundcrew.status.model import (
    Account,
    ActivityView,
    Problem,
    Reported,
    RunView,
    SourceView,
    Waiting,
)
from groundcrew.workspace.observe import Observed

STYLES: dict[str, Style] = {
    "dead": "red",
    "failed": "red",
    "halted": "red",
    "interrupted": "red",
    "logged-out": "red",
    "running": "cyan",
    "provisioning": "cyan",
    "delivered": "green",
    "ready": "green",
    "paused": "plain",
    "stopped": "plain",
    "slots-full": "plain",
}
SANDBOX_OFF = "The sandbox is off (GROUNDCREW_SANDBOX=off): everything runs unconfined."

# For a state or a reason, an age, and the start of a title.
_COLUMNS_AFTER_AN_ID = 36
_MOST_COMMITS = 3
_MOST_MESSAGE_LINES = 8


def style_of(word: str) -> Style:
    return STYLES.get(word, "yellow")


def id_width(page: Page, task_ids: Iterable[str]) -> int:
    """One very long id must not push every other row's title off the screen."""
    widest = page.width - _COLUMNS_AFTER_AN_ID
    return max((size for size in map(columns, task_ids) if size <= widest), default=0)


def add_task_row(
    page: Page, task_id: str, width: int, *cells: tuple[str, int, Style], rest: str
) -> None:
    """An id is never cut, so one that its column cannot hold gets a line of its own."""
    if columns(task_id) > width:
        page.row((task_id, 0, "bold"))
        task_id = ""
    page.row((task_id, width, "bold"), *cells, rest=rest)


def add_problem(page: Page, problem: Problem, *, indent: int) -> None:
    lines = problem.message.strip().split("\n")
    if len(lines) > _MOST_MESSAGE_LINES:  # such as a hook's output
        from groundcrew.foundation import excerpts

        between = excerpts.of_output("\n".join(lines[1:-1]), _MOST_MESSAGE_LINES - 2)
        lines = [lines[0], *between, lines[-1]]
    lead = f"{' ' * indent}{problem.kind}: "
    page.paragraph("\n".join(lines), lead=lead, lead_style=style_of(problem.kind))
    page.quote(problem.last_lines, indent=indent + 2)
    if problem.output_file:
        whole = f"its whole output is in {abbreviated(problem.output_file)}"
        page.paragraph(whole, lead=" " * (indent + 2), style="dim")
    if problem.config_line:
        page.verbatim("to allow that, with no restart, put this in the config:", indent=indent + 2)
        page.verbatim(problem.config_line, indent=indent + 2)
    page.verbatim(f"$ {problem.command}", indent=indent + 2, style="bold")


def add_activity(page: Page, run: RunView, *, indent: int) -> None:
    """What waits for a person is shown as a problem, and not again here."""
    if run.activity and run.activity.kind not in ("asking", "logged-out"):
        summary = clipped(activity_summary(run.activity), 2 * page.width)
        page.paragraph(summary, lead=f"{' ' * indent}agent     ", lead_style="dim")


def activity_summary(activity: ActivityView) -> str:
    text = activity.kind.replace("-", " ")
    if activity.until:
        text += f" until {clock.local(clock.epoch(activity.until))}"
    if activity.used_percent is not None:
        text += f", with {activity.used_percent:.0f}% of its usage gone"
    return f"{text}: {one_line(activity.detail)}" if activity.detail else text


def add_work(page: Page, run: RunView, *, indent: int) -> None:
    margin = " " * indent
    for seen in run.observed:
        page.paragraph(git_summary(seen), lead=f"{margin}observed  ", lead_style="dim")
        for commit in seen.commits[:_MOST_COMMITS]:
            page.row((commit.sha[:7], 0, "dim"), rest=commit.subject, indent=indent + 10)
    for line in (*standing_words.lines(run.standings), *check_lines(run)):
        page.paragraph(line, lead=f"{margin}observed  ", lead_style="dim")
    reported = reported_lines(run.reported)
    if reported or any(seen.commits for seen in run.observed):
        # Artifacts are shown whole; the whole of a message is in `crew status TASK`.
        whole = len(run.reported.artifacts)
        lines = reported[:whole] + [clipped(said, 2 * page.width) for said in reported[whole:]]
        page.paragraph("\n".join(lines) or "nothing", lead=f"{margin}reported  ", lead_style="dim")


def check_lines(run: RunView | Account) -> list[str]:
    lines = []
    for check in run.checks:
        note = ", which is not its newest commit" if is_stale(check, run) else ""
        lines.append(one_line(f"verify: {check.summary}{note}"))
    if run.checking:
        lines.append("verify: a check is under way")
    if run.pull_requests:
        from groundcrew.status import pull_words

        lines += pull_words.lines(run)
    return lines


def is_stale(check: Check, run: RunView | Account) -> bool:
    work = run.work if isinstance(run, Account) else map(Work.of, run.observed)
    newest = {it.repo: it.newest_commits[0].sha for it in work if it.newest_commits}
    return newest.get(check.repo, check.commit) != check.commit


def git_summary(seen: Observed) -> str:
    if not (seen.present or seen.unknown):
        return f"{seen.repo}: no worktree"
    return work_summary(Work.of(seen)) + (f", {len(seen.dirty):,} dirty" if seen.dirty else "")


def work_summary(work: Work) -> str:
    if work.unknown:
        return f"{work.repo}: unknown ({work.unknown})"
    facts = [count(work.commits, "commit") if work.commits else "no commits"]
    if work.files:
        # Git counts no lines of a file that it does not track yet.
        lines = f" (+{work.added} -{work.removed})" if work.added or work.removed else ""
        facts.append(f"{count(work.files, 'file')} changed{lines}")
    return f"{work.repo}: {', '.join(facts)}"


def reported_lines(reported: Reported) -> list[str]:
    lines = [
        one_line(f"{it.kind} {it.locator}{f' ({it.repo})' if it.repo else ''} {it.title or ''}")
        for it in reported.artifacts
    ]
    if words := reported.message or reported.progress:
        lines.append(f'"{one_line(words)}"')
    return lines


def why_waiting(entry: Waiting, base_directory: str) -> str | None:
    """None where the reason says it all."""
    wait = entry.wait
    return wait.explained(base_directory) if wait and wait.detail else entry.detail


def source_facts(source: SourceView) -> str:
    facts = [source.state.replace("-", " ")]
    if source.read_only:
        facts.append("read-only")
    if source.sandbox == "off":
        facts.append("sandbox off")
    return ", ".join(facts)
