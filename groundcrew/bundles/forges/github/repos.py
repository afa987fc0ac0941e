"""Which remotes are on this GitHub, and to which repo the pull requests of each go."""

import re
from urllib.parse import urlsplit

from ...github.connection import api_url
from ...kit.protocol import SourceError, setting
from ...kit.remotes import Site

_PAIR = re.compile(r"([\w.-]+/[\w.-]+)=([\w.-]+/[\w.-]+)", re.ASCII)


def site() -> Site:
    """Enterprise Server has its API under /api/v3, and GitHub's own sites have it on api.HOST."""
    api, others = urlsplit(api_url()), setting("GITHUB_REMOTE_HOSTS")
    host = api.netloc if api.path else api.netloc.removeprefix("api.")
    return Site(f"{api.scheme}://{host}", f"ssh.{host} www.{host} {others}")


def upstream_of(repo: str) -> str:
    """The repo itself, unless it is a fork that the user has named."""
    entries = re.findall(r"[^\s,]+", re.sub(r"\s*=\s*", "=", setting("GITHUB_UPSTREAMS")))
    for entry in entries:
        pair = _PAIR.fullmatch(entry)
        if not pair:
            raise SourceError(f'GITHUB_UPSTREAMS has "{entry}"; write you/name=owner/name')
        if pair[1].casefold() == repo.casefold():
            return pair[2]
    return repo
