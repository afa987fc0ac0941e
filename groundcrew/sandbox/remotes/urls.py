"""Reads a remote's URL as git does, far enough to tell which repository it names."""

import re
from typing import Literal
from urllib.parse import unquote

import msgspec

from groundcrew.foundation.text import without_logins
from groundcrew.sandbox.remotes import folders

_SERVER = r"(?:(?P<user>[^/]*)@)?(?P<host>\[[^]/]+\]|[^-/:@\[][^/:@]*)"
_URL = re.compile(
    rf"(?P<scheme>https?|ssh|git\+ssh|ssh\+git)://{_SERVER}(?::(?P<port>\d{{0,5}}))?(?P<path>/.*)?"
)
_LIKE_SCP = re.compile(rf"{_SERVER}:(?!//|:)(?P<path>.*)")
_USUAL_PORTS = {"http": 80, "https": 443, "ssh": 22}


class Place(msgspec.Struct, frozen=True):
    kind: Literal["http", "https", "ssh", "folder"]
    path: str
    host: str = ""
    port: int | None = None
    # Only for ssh. A login in any other URL is a secret.
    user: str = ""

    @property
    def name(self) -> str:
        """The same for the usual ways to spell one repository. It holds no login."""
        if self.kind == "folder":
            return self.path
        port = "" if self.port in (None, _USUAL_PORTS[self.kind]) else f":{self.port}"
        path = self.path.strip("/").removesuffix(".git")
        return f"{self.kind}://{self.host.lower()}{port}/{path}"

    @property
    def server(self) -> str:
        return f"{self.host}:{self.port or _USUAL_PORTS[self.kind]}"


def parse(url: str) -> Place | None:
    """None for a URL that crew does not serve, such as `git://…` or one for a remote helper."""
    if path := folders.path_of(url):
        return Place("folder", path)
    if found := _URL.fullmatch(without_logins(url)):
        path, port = unquote(found["path"] or ""), int(found["port"]) if found["port"] else None
        if found["scheme"] in ("http", "https"):
            return Place(
                "http" if found["scheme"] == "http" else "https", path, found["host"], port
            )
        path = path[1:] if path.startswith("/~") else path
        return Place("ssh", path, found["host"], port, unquote(found["user"] or ""))
    if found := _LIKE_SCP.fullmatch(url):
        return Place("ssh", found["path"], found["host"], None, found["user"] or "")
    return None


def of_submodule(url: str, superproject: str) -> str:
    """A URL that starts with `./` or `../` is relative to that of the superproject."""
    if not url.startswith(("./", "../")):
        return url
    base = superproject.rstrip("/") + "/"
    while url.startswith(("./", "../")):
        step, _, url = url.partition("/")
        if step == "..":
            base = re.sub(r"[^/:]*/$", "", base)
    return base + url
