"""Looks at this machine on behalf of the plan, which may not."""

from collections.abc import Sequence

from groundcrew.config.model import Config
from groundcrew.dispatch.plan import Host
from groundcrew.sources.source import Listing
from groundcrew.workspace import repos


def inspect(config: Config, listings: Sequence[Listing]) -> Host:
    tasks = (task for listing in listings for task in listing.tasks.values())
    designated = {repo for task in tasks for repo in task.repos}
    bad_names = {
        repo: problem for repo in designated if (problem := repos.name_problem(repo, config))
    }
    base = config.base_directory
    missing = (r for r in designated if r not in bad_names and not repos.is_cloned(base, r))
    return Host(bad_names, frozenset(missing))
