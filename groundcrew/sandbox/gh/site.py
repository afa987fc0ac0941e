"""A GitHub host, as gh addresses it, and which of its repos are a clone's remotes."""

import os
import re
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import process

PUBLIC_HOST = "github.com"
_LISTED = re.compile(r"^(.*?)\t(.*) \((?:fetch|push)\)", re.MULTILINE)
_URL = re.compile(
    r"(?:(?P<scheme>[\w+]+)://)?(?:[^/]*@)?(?P<host>\w[\w.-]*)(?(scheme)(?::\d+)?/|:/?)"
    r"(?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?/?",
    re.ASCII,
)
_SSH_SECONDS = 10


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


def repos_of(common: Path) -> list[tuple[str, str]]:
    """The host and name of each, from the user's clone, which no agent can write."""
    repos = []
    for remote, url in set(_LISTED.findall(git.in_clone(common, common).run("remote", "-v"))):
        if found := _URL.fullmatch(url):
            is_ssh = "ssh" in (found["scheme"] or "ssh")
            host = (_behind_alias(found["host"]) if is_ssh else found["host"]).lower()
            host = PUBLIC_HOST if host.endswith(f".{PUBLIC_HOST}") else host
            repos.append((host, found["repo"]))
            # From `gh repo set-default`, which may choose a fork's parent that is no remote.
            if "/" in (chosen := git.clone_config(common).get(f"remote.{remote}.gh-resolved", "")):
                repos.append((host, chosen))
    return repos


def _behind_alias(host: str) -> str:
    """gh also asks ssh."""
    if host == PUBLIC_HOST or not process.find_program("ssh"):
        return host
    settings = process.run(["ssh", "-G", host], cwd=Path("/"), timeout=_SSH_SECONDS)
    found = re.search(r"^hostname (\S+)", os.fsdecode(settings.stdout), re.MULTILINE)
    return found[1] if found else host
