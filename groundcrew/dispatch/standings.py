"""Joins delivered runs to how their work stands in git."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation.parallel import map_parallel
from groundcrew.git import layout
from groundcrew.run.record import Record
from groundcrew.workspace.standing import look
from groundcrew.workspace.standing.model import Delivered, Standing

# A base directory, and a repo in it.
Clone = tuple[Path, str]


def of(config: Config, records: Iterable[Record]) -> dict[str, list[Standing]]:
    """By task, one for each repo in which it delivered commits. No remote is asked.

    Give it all the records at once, since its cost is by the clone.
    """
    return answer(config, deliveries(config, records))


def refresh(config: Config, records: Sequence[Record], repo: str) -> dict[str, list[Standing]]:
    """Asks the remote of one repo, and works out what has changed, so that status need not."""
    from groundcrew.workspace.standing import remote

    asked = {clone: it for clone, it in deliveries(config, records).items() if clone[1] == repo}
    for (base, _), by_task in asked.items():
        remote.ask(base, repo, config.settings.git, [it.branch for it in by_task.values()])
    return answer(config, asked)


def answer(config: Config, asked: dict[Clone, dict[str, Delivered]]) -> dict[str, list[Standing]]:
    def look_in(clone: Clone) -> list[Standing]:
        base, repo = clone
        if common := layout.common_folder(base / repo):
            return look.standings(repo, common, config.settings.git, [*asked[clone].values()])
        gone = Standing(repo=repo, state="unknown", unknown="its clone is gone")
        return [gone for _ in asked[clone]]

    found = defaultdict(list)
    for by_task, standings in zip(asked.values(), map_parallel(look_in, asked), strict=True):
        for task_id, standing in zip(by_task, standings, strict=True):
            found[task_id].append(standing)
    return dict(found)


def deliveries(config: Config, records: Iterable[Record]) -> dict[Clone, dict[str, Delivered]]:
    """By clone, and then by task."""
    found: dict[Clone, dict[str, Delivered]] = defaultdict(dict)
    for record in (it for it in records if it.outcome == "delivered"):
        workspace, commits = workspace_of(config, record), record.commits
        for repo in record.repos if commits is None else commits:
            commit, since = (commits or {}).get(repo), record.defaults.get(repo)
            found[workspace.base, repo][record.task_id] = Delivered(workspace.branch, commit, since)
    return found
