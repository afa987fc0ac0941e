"""Which repo of a forge a git remote names."""

import re
from urllib.parse import unquote, urlsplit

from .protocol import SourceError

_SCP_STYLE = re.compile(r"(?:[^@/]+@)?(\[[^]/]+\]|[^:/]+):(?!//)(.*)")
_REPO = re.compile(r"/*((?!\.+/)[\w.-]+/(?!\.+(?:git)?/*$)[\w.-]+?)(?:\.git)?/*", re.ASCII)
_WEB_PORTS = {"http": 80, "https": 443}
_OTHER_SCHEMES = ("ssh", "git+ssh", "ssh+git", "git")


class Site:
    """A forge at the web address `url`. `other_hosts` are more names for it, as in ssh's config."""

    def __init__(self, url: str, other_hosts: str = "") -> None:
        self._url = urlsplit(url)
        self._other_hosts = re.findall(r"[^\s,]+", other_hosts.lower())

    def repo_of(self, remote: str) -> str | None:
        """`owner/name`, or None for a remote that is somewhere else."""
        try:
            path = self._path_of(remote.strip())
        except ValueError:
            return None
        found = _REPO.fullmatch(path or "")
        return found[1] if found else None

    def repo(self, remote: str) -> str:
        if repo := self.repo_of(remote):
            return repo
        raise SourceError(f"{remote} is not a repo of {self._url.geturl()}")

    def _path_of(self, remote: str) -> str | None:
        if scp := _SCP_STYLE.fullmatch(remote):
            remote = f"ssh://{scp[1]}/{scp[2]}"
        url = urlsplit(remote)
        if url.hostname not in (self._url.hostname, *self._other_hosts):
            return None
        if url.scheme not in _WEB_PORTS:
            return url.path if url.scheme in _OTHER_SCHEMES else None
        # One host may have several forges, on other ports or under other paths.
        ports = {None if it.port == _WEB_PORTS[it.scheme] else it.port for it in (url, self._url)}
        if len(ports) > 1 and url.hostname not in self._other_hosts:
            return None
        path, root = unquote(url.path), self._url.path.rstrip("/") + "/"
        return path.removeprefix(root) if path.startswith(root) else None
