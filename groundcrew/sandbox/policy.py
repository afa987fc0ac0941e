"""What a confined process may touch. Whatever no grant covers does not exist for it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.foundation import placeholders

Access = Literal["read", "write", "hide"]


class Grant(msgspec.Struct, frozen=True):
    """Covers a path and all below it. The deepest grant decides; of equals, the last."""

    path: str
    access: Access
    # What to show in its place, where there are mounts. With this, `path` is taken to be real.
    source: str | None = None


class Home(msgspec.Struct, frozen=True):
    """A private, writable folder that stands in for the user's home."""

    folder: str
    seen_at: str
    # By their paths in it: the targets of links, and the texts of files that it starts with.
    links: dict[str, str] = {}
    settings: dict[str, str] = {}
    # Folders that show through it and are never written, the topmost first.
    layers: list[str] = []

    def make_room(self, mount_points: dict[str, placeholders.Placeholder]) -> None:
        links = {path: placeholders.link_to(target) for path, target in self.links.items()}
        placeholders.put(Path(self.folder), links | mount_points, self.settings)


class Policy(msgspec.Struct, frozen=True, kw_only=True):
    grants: list[Grant]
    cwd: str
    # The device and inode that `cwd` must turn out to have, if an agent could swap it meanwhile.
    cwd_identity: str = ""
    # The private temp folder. None keeps it in memory.
    temp: str | None = None
    # None leaves it an empty one that cannot be written.
    home: Home | None = None
    # Unix sockets that it may connect to.
    sockets: list[str] = []


class Layout(msgspec.Struct, frozen=True):
    """Grants by real path, and the symbolic links by which their given paths lead there."""

    grants: dict[str, Grant]
    links: dict[str, str]

    def above(self, path: str) -> Grant | None:
        while path != "/":
            path = os.path.dirname(path)
            if path in self.grants:
                return self.grants[path]
        return None

    def outermost_first(self) -> list[Grant]:
        return [self.grants[path] for path in sorted(self.grants)]


def read(*paths: str | Path) -> list[Grant]:
    return [Grant(str(path), "read") for path in paths]


def write(*paths: str | Path) -> list[Grant]:
    return [Grant(str(path), "write") for path in paths]


def hide(*paths: str | Path) -> list[Grant]:
    return [Grant(str(path), "hide") for path in paths]


def lay_out(grants: Iterable[Grant], *, follow_links: bool = True) -> Layout:
    """Leaves out what does not exist."""
    layout = Layout({}, {})
    plain: set[str] = set()
    for grant in grants:
        links: dict[str, str] = {}
        follow = follow_links and not grant.source
        if os.access(grant.source or grant.path, os.F_OK):
            real = _follow(grant.path, links, plain) if follow else grant.path
            layout.grants[real] = Grant(real, grant.access, grant.source)
            if grant.access != "hide":
                layout.links.update(links)
    return layout


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def _follow(path: str, links: dict[str, str], plain: set[str]) -> str:
    """`realpath` of what exists, noting each link on the way. `plain` paths are no links."""
    real, ahead = "/", path.split("/")[::-1]
    while ahead:
        name = ahead.pop()
        step = f"{real.rstrip('/')}/{name}"
        if name in ("", ".", ".."):
            real = os.path.normpath(step)
        elif step in plain or not os.path.islink(step):
            plain.add(real := step)
        else:
            target = links[step] = os.readlink(step)
            real = "/" if target.startswith("/") else real
            ahead += target.split("/")[::-1]
    return real
