"""Joins a run, which is reported, to its workspace, which is observed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import neighbours
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.foundation.text import some_of
from groundcrew.run.record import Record
from groundcrew.workspace.model import Parent, Removal, Workspace, workspace_for

if TYPE_CHECKING:
    from groundcrew.workspace.branch_removal import Deleter
    from groundcrew.workspace.branch_work import Branches
    from groundcrew.workspace.observe import Observed
    from groundcrew.workspace.survey import Survey


def usual_workspace(config: Config, task_id: str) -> Workspace:
    """Where a new run would work, with the means to look at what an agent has left there."""
    sandbox = partial(_filter_sandbox, config.worktree_directory)
    return msgspec.structs.replace(workspace_for(config, task_id), filter_sandbox=sandbox)


def _filter_sandbox(
    workspaces: Path, worktree: Path, readable: Sequence[Path], commands: Sequence[str]
) -> tuple[str, ...]:
    from groundcrew.sandbox import filters

    return filters.command(workspaces, worktree, readable, commands)


def workspace_of(config: Config, record: Record) -> Workspace:
    """As its record has it, never its marker, which an agent can write."""
    usual = usual_workspace(config, record.task_id)
    recorded = msgspec.structs.replace(
        usual,
        directory=Path(record.workspace_directory),
        branch=record.branch or usual.branch,
        base=Path(record.base_directory) if record.base_directory else usual.base,
        parents=tuple(
            Parent(repo, it.commit, it.branch) for repo, it in record.bases.items() if it.commit
        ),
        agents_repos=tuple(record.agents_repos),
        merged=tuple(_merged_commits(record)),
    )
    if recorded.base != usual.base and not recorded.base.exists():
        # The base directory has been renamed, and with it any workspace inside it.
        for directory in (recorded.directory, usual.directory):
            if directory.is_dir():
                return msgspec.structs.replace(recorded, base=usual.base, directory=directory)
    return recorded


def _merged_commits(record: Record) -> Iterator[tuple[str, str]]:
    for repo, merged in (record.merged or {}).items():
        base = record.bases.get(repo)
        parents = [
            *record.left_behind.get(repo, ()),
            *(base.commits if base and base.merged else ()),
        ]
        yield from ((repo, commit) for commit in (merged.head, *parents))


def existing_workspace(config: Config, record: Record) -> Workspace:
    """For a person who wants to look at it."""
    workspace = workspace_of(config, record)
    for folder in (workspace.directory, *map(workspace.worktree, record.repos)):
        if not folder.is_dir():
            raise CrewError(f"{folder} is missing. `crew status {record.task_id}` says why.")
    return workspace


def hand_in(config: Config, workspace: Workspace, repos: Iterable[str]) -> None:
    """Brings a confined agent's latest commits to the clones, before anything looks for them."""
    from groundcrew.sandbox.git import shared
    from groundcrew.workspace.repos import git_folders

    for repo in repos:
        # Whoever looks next finds what is wrong, and removal saves what is still inside.
        with suppress(CrewError, OSError):
            shared.hand_in(git_folders(workspace, repo), config.settings.git)


def observe_run(
    config: Config,
    record: Record,
    surveyed: "Survey | None" = None,
    branches: "Branches | None" = None,
) -> "list[Observed]":
    from groundcrew.workspace import observe

    workspace = workspace_of(config, record)
    hand_in(config, workspace, record.repos)
    clean = surveyed.clean if surveyed else {}
    return observe.observe(workspace, record.repos, config.settings.git, clean, branches)


def observe_runs(config: Config, records: Sequence[Record]) -> "list[list[Observed]]":
    """As `observe_run` for each, but its cost in processes is by the clone."""
    from groundcrew.sandbox.git import shared
    from groundcrew.workspace import at_once
    from groundcrew.workspace.repos import git_folders

    runs = [(workspace_of(config, record), record.repos) for record in records]
    asked = [(workspace, repo) for workspace, repos in runs for repo in repos]
    behind = []
    # In one thread: threads that wait for nothing only hold each other up.
    for workspace, repo in asked:
        with suppress(CrewError, OSError):
            if shared.may_have_to_hand_in(git_folders(workspace, repo), config.settings.git):
                behind.append((workspace, [repo]))
    map_parallel(lambda it: hand_in(config, *it), behind)
    found = iter(at_once.observe_all(asked, config.settings.git))
    return [[next(found) for _ in repos] for _, repos in runs]


def branches_of(config: Config, records: Iterable[Record]) -> "Branches":
    from groundcrew.workspace.branch_work import Branches

    runs = ((workspace_of(config, record), record.repos) for record in records)
    return Branches([(it, repo) for it, repos in runs for repo in repos], config.settings.git)


def next_workspace(config: Config, task_id: str, earlier: Record | None) -> Workspace:
    """A new run moves into the workspace of the completed one that it replaces."""
    return workspace_of(config, earlier) if earlier else usual_workspace(config, task_id)


def remove_workspace(
    config: Config,
    record: Record,
    *,
    force: bool,
    only: Sequence[str] | None = None,
    delete_branches: Collection[str] | None = None,
    last_look: "Callable[[Survey], None] | None" = None,
    deleter: "Deleter | None" = None,
) -> Removal:
    """Removes the whole workspace, or `only` some of its worktrees, saving what is nowhere else."""
    from groundcrew.workspace.remove import remove

    workspace, repos = workspace_of(config, record), record.all_repos if only is None else only
    hand_in(config, workspace, repos)
    if only is None:
        end_leftovers(workspace, repos, force=force)
    removal = remove(
        workspace,
        repos,
        force=force,
        delete_branches=delete_branches,
        keep_folder=only is not None,
        record=msgspec.json.encode(record),
        last_look=last_look,
        deleter=deleter,
    )
    if removal.summary:
        Log("workspace").info(
            "work_saved", f"{record.task_id}: {removal.summary}", **record.log_fields
        )
    return removal


def end_leftovers(workspace: Workspace, repos: Sequence[str], *, force: bool) -> None:
    """What its agent left running goes before it, and cannot write behind its removal."""
    from groundcrew.session import lineage
    from groundcrew.workspace.remove import preview

    if left := lineage.survivors(workspace.slug):
        if refusal := preview(workspace, repos, force=force).refusal:
            raise CrewError(refusal)
        lineage.end(workspace.slug)
        task_id, names = workspace.task_id, some_of(sorted(set(left.values())))
        message = f"{task_id}: ended what its agent had left running: {names}"
        Log("session").info("processes_ended", message, taskId=task_id)


def roll_back(config: Config, record: Record) -> bool:
    """Undo what a run that never started made, and no more. Says whether there was anything."""
    if record.inherited_workspace or neighbours.keeper_of(workspace_of(config, record).directory):
        return False
    return remove_workspace(config, record, force=True, delete_branches=record.new_branches).existed
