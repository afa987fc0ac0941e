"""The order in which a person wants to see runs: those that need them first."""

import msgspec

from groundcrew.status.model import Overview, Problem, RunView, crew

# They grow as the square of the runs that linger.
_MOST_COLLISIONS = 5


class Entry(msgspec.Struct, frozen=True):
    run: RunView
    problems: list[Problem]


class Sections(msgspec.Struct, frozen=True):
    attention: list[Entry]
    # Those that belong to no run, or to several.
    other_problems: list[Problem]
    running: list[Entry]
    paused: list[Entry]
    delivered: list[Entry]
    stopped: list[Entry]

    @property
    def entries(self) -> list[Entry]:
        return self.attention + self.running + self.paused + self.delivered + self.stopped

    @property
    def needing(self) -> str:
        number = len(self.attention) + len(self.other_problems)
        return f"{number:,} {'needs' if number == 1 else 'need'} attention" if number else ""


def arrange(overview: Overview) -> Sections:
    entries = {run.task_id: Entry(run, []) for run in overview.runs}
    sections = Sections([], [], [], [], [], [])
    for problem in with_few_collisions(overview.problems):
        entry = entries.get(problem.task_ids[0]) if len(problem.task_ids) == 1 else None
        if entry is None:
            sections.other_problems.append(problem)
            continue
        if not entry.problems:
            sections.attention.append(entry)
        entry.problems.append(problem)

    for entry in (entry for entry in entries.values() if not entry.problems):
        match entry.run.condition:
            case "provisioning" | "running" | "unknown":
                sections.running.append(entry)
            case "paused":
                sections.paused.append(entry)
            case "delivered":
                sections.delivered.append(entry)
            case "stopped":
                sections.stopped.append(entry)
            case "quiet" | "dead" | "interrupted" | "failed":
                sections.attention.append(entry)
    for finished in (sections.delivered, sections.stopped):
        finished.sort(key=lambda entry: entry.run.since, reverse=True)
    return sections


def headline(overview: Overview, sections: Sections) -> str:
    used, maximum = overview.slots.used, overview.slots.maximum
    parts = [sections.needing] if sections.needing else []
    parts.append(f"{'?' if used is None else used} of {maximum} slots in use")
    for word, entries in (("paused", sections.paused), ("delivered", sections.delivered)):
        if entries:
            parts.append(f"{len(entries):,} {word}")
    if overview.queue or all(source.state == "ok" for source in overview.sources):
        parts.append(f"{len(overview.queue):,} queued")
    return ", ".join(parts)


def with_few_collisions(problems: list[Problem]) -> list[Problem]:
    places = [index for index, problem in enumerate(problems) if problem.kind == "collision"]
    if not (hidden := places[_MOST_COLLISIONS:]):
        return problems
    message = f"and {len(hidden):,} more; `crew status TASK` names those of one task"
    rest = Problem(kind="collision", message=message, command=crew("status", "--json"))
    return [*problems[: hidden[0]], rest, *problems[hidden[-1] + 1 :]]
