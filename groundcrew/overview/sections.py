"""The order in which a person wants to see runs: those that need them first."""

import msgspec

from groundcrew.overview.model import Overview, Problem, RunView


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


def arrange(overview: Overview) -> Sections:
    entries = {run.task_id: Entry(run, []) for run in overview.runs}
    sections = Sections([], [], [], [], [], [])
    for problem in overview.problems:
        entry = entries.get(problem.task_ids[0]) if len(problem.task_ids) == 1 else None
        if entry is None:
            sections.other_problems.append(problem)
            continue
        if not entry.problems:
            sections.attention.append(entry)
        entry.problems.append(problem)

    calm = {"paused": sections.paused, "delivered": sections.delivered, "stopped": sections.stopped}
    for entry in entries.values():
        if not entry.problems:
            calm.get(entry.run.condition, sections.running).append(entry)
    for finished in (sections.delivered, sections.stopped):
        finished.sort(key=lambda entry: entry.run.since, reverse=True)
    return sections


def headline(overview: Overview, sections: Sections) -> str:
    needing = len(sections.attention) + len(sections.other_problems)
    used, maximum = overview.slots.used, overview.slots.maximum
    parts = [f"{needing:,} need{'s' * (needing == 1)} attention"] if needing else []
    parts.append(f"{'?' if used is None else used} of {maximum} slots in use")
    for word, entries in (("paused", sections.paused), ("delivered", sections.delivered)):
        if entries:
            parts.append(f"{len(entries):,} {word}")
    if overview.queue or all(source.state == "ok" for source in overview.sources):
        parts.append(f"{len(overview.queue):,} queued")
    return ", ".join(parts)
