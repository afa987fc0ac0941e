"""Problems that no single run's record shows: leftovers, unsent news, and runs that overlap."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.dispatch import damage, neighbours
from groundcrew.foundation import files, names, untrusted
from groundcrew.foundation.text import count, some_of
from groundcrew.run import health, store
from groundcrew.run.snapshot import Snapshot
from groundcrew.status.model import Problem, RunView, crew
from groundcrew.workspace import marker


def leftovers(config: Config, snapshot: Snapshot, known_ids: Iterable[str]) -> Iterator[Problem]:
    """Sessions and workspaces that have no record. `known_ids` help to say whose they are."""
    home = config.worktree_directory

    def unrecorded(slugs: Iterable[str]) -> list[str]:
        # Read again, since a dispatch may have begun after the records were.
        return [slug for slug in slugs if slug not in snapshot.records and not store.load(slug)]

    folders = [s for s in unrecorded(files.names_in(home)) if untrusted.is_folder(home, s)]
    strays = unrecorded(slug for slug, session in snapshot.sessions.items() if not session.keeper)
    if not (folders or strays):
        return
    marked = [found.task_id for slug in folders if (found := marker.read(home / slug))]
    owners = {names.slug_of(task_id): task_id for task_id in (*marked, *known_ids)}
    for slug in strays:
        name, owner = names.session_name(slug), owners.get(slug)
        yield Problem(
            kind="stray",
            message=f"the session {name} has no run record",
            command=crew("cleanup", owner, "--force") if owner else crew("attach", slug),
            task_ids=[owner] if owner else [],
        )
    for slug in folders:
        owner = owners.get(slug)
        if foreign := of_another_state(home / slug, [owner] if owner else []):
            yield foreign
            continue
        force = () if owner in marked else ("--force",)
        look = shlex.join(["ls", "-A", str(home / slug)])
        yield Problem(
            kind="unrecorded",
            message=f"the workspace {home / slug} has no run record, and is left as it is",
            command=crew("cleanup", owner, *force) if owner else look,
            task_ids=[owner] if owner else [],
        )


def of_another_state(workspace: Path, task_ids: list[str]) -> Problem | None:
    if state := neighbours.keeper_of(workspace):
        return Problem(
            kind="foreign",
            message=f"the workspace {workspace} belongs to another state folder, {state}",
            command=f"XDG_STATE_HOME={shlex.quote(str(state.parent))} {crew('status')}",
            task_ids=task_ids,
        )
    return None


def in_state(snapshot: Snapshot) -> Iterator[Problem]:
    for task_id, memory in snapshot.ledgers.by_task.items():
        # One that was never tried is on its way, unless whoever queued it has gone.
        tried = any(unsent.attempts for unsent in memory.outbox)
        if tried or (memory.outbox and not store.lock(names.slug_of(task_id)).is_held()):
            kinds = " and ".join(dict.fromkeys(f'"{it.event["type"]}"' for it in memory.outbox))
            errors = [f"\n{it.error}" for it in memory.outbox if it.error]
            yield Problem(
                kind="writeback",
                message=f"pending: its source has not heard {kinds}; each tick tries again"
                + "".join(errors[-1:]),
                command=crew("start"),
                task_ids=[task_id],
            )
    for halt in health.halts(snapshot.failures):
        yield Problem(kind="halted", message=halt.report, command=_way_out_of(halt, snapshot))
    if odd_files := damage.at_a_glance(snapshot.unrecognized, snapshot.ledgers):
        named = some_of([str(file) for file in odd_files])
        message = f"{count(len(odd_files), 'unrecognized state file')}: {named}"
        yield Problem(kind="unrecognized", message=message, command=crew("doctor"))


def _way_out_of(halt: health.Halt, snapshot: Snapshot) -> str:
    if halt.kind == "source":
        return crew("source", "doctor")
    task_id = halt.streak[-1].task_id
    last = snapshot.records.get(names.slug_of(task_id))
    return crew("resume" if last and not last.is_complete else "start", task_id)


def collisions(runs: Sequence[RunView]) -> Iterator[Problem]:
    """Those that an agent could still avoid come first."""
    unfinished = {run.task_id for run in runs if not run.is_complete}
    parents = {run.task_id: run.after for run in runs if run.after}
    changers: Mapping[str, list[str]] = defaultdict(list)
    for run in runs:
        # What is merged no longer may collide: the others conflict with it, or they do not.
        merged = {it.repo for it in run.standings if it.is_merged}
        for seen in (it for it in run.observed if it.repo not in merged):
            for path in seen.changed:
                changers[f"{seen.repo}/{path}"].append(run.task_id)
    shared: Mapping[tuple[str, ...], list[str]] = defaultdict(list)
    for path, task_ids in changers.items():
        if len(task_ids) > 1 and len(rivals := _not_built_upon(task_ids, parents)) > 1:
            shared[tuple(sorted(rivals))].append(path)
    for tasks, paths in sorted(shared.items(), key=lambda it: unfinished.isdisjoint(it[0])):
        who = f"{tasks[0]} and {tasks[1]} both" if len(tasks) == 2 else f"{some_of(tasks)} all"
        yield Problem(
            kind="collision",
            message=f"{who} changed {some_of(paths)}",
            command=crew("status", tasks[-1]),
            task_ids=list(tasks),
        )


def _not_built_upon(task_ids: list[str], parents: Mapping[str, str]) -> set[str]:
    """A chained task is meant to change what the tasks before it did."""
    ancestors: set[str] = set()
    for task_id in task_ids:
        parent = parents.get(task_id)
        while parent and parent not in ancestors:
            ancestors.add(parent)
            parent = parents.get(parent)
    return set(task_ids) - ancestors
