"""A GitHub host, as gh addresses it, and which of its repos are a clone's remotes."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from groundcrew import git
from groundcrew.foundation import process
from groundcrew.foundation.recent import Recent
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.remotes import created, own, rule, urls

PUBLIC_HOST = "github.com"
_REPO_PATH = re.compile(r"/?([\w.-]+/[\w.-]+?)(\.git)?/?", re.ASCII)
_SSH_SECONDS = 10

_aliases: Recent[str] = Recent(seconds=60)


class Site(msgspec.Struct, frozen=True):
    host: str

    @property
    def is_own_server(self) -> bool:
        """GitHub Enterprise Server."""
        return self.host != PUBLIC_HOST and not self.host.endswith(".ghe.com")

    @property
    def api_host(self) -> str:
        return self.host if self.is_own_server else f"api.{self.host}"

    @property
    def rest(self) -> str:
        return "/api/v3" if self.is_own_server else ""

    @property
    def graphql(self) -> str:
        return "/api/graphql" if self.is_own_server else "/graphql"

    def is_api(self, host: str, target: str) -> bool:
        is_api_path = target == self.graphql or target.startswith(f"{self.rest}/")
        return host.lower() == self.api_host and is_api_path


class TaskRepo(NamedTuple):
    host: str
    name: str
    # Those that the task can push to there.
    branches: frozenset[str] = frozenset()


def repos_of(private: PrivateRepo) -> Iterator[TaskRepo]:
    """By the user's clone, which no agent can write."""
    for remote in own.remotes_of(private):
        place = urls.parse(remote.url)
        if place and place.host and (found := _REPO_PATH.fullmatch(place.path)):
            host = place.host
            if place.kind == "ssh":
                host = _aliases.get(host, partial(_behind_alias, host))
            host = PUBLIC_HOST if host.lower().endswith(f".{PUBLIC_HOST}") else host.lower()
            refs = {private.branch, *created.at_place(private, place)}
            branches = frozenset(ref.removeprefix(rule.BRANCHES) for ref in refs)
            yield TaskRepo(host, found[1], branches)
            # From `gh repo set-default`, which may choose a fork's parent that is no remote.
            chosen = git.clone_config(private.common).get(f"remote.{remote.name}.gh-resolved", "")
            if "/" in chosen:
                yield TaskRepo(host, chosen)


def _behind_alias(host: str) -> str:
    """gh also asks ssh."""
    if host == PUBLIC_HOST or not process.find_program("ssh"):
        return host
    settings = process.run(["ssh", "-G", "--", host], cwd=Path("/"), timeout=_SSH_SECONDS)
    found = re.search(r"^hostname (\S+)", os.fsdecode(settings.stdout), re.MULTILINE)
    return found[1] if found else host
