"""A policy as bubblewrap's command line: an empty root, with each grant mounted in it."""

import os
from pathlib import Path

from groundcrew.foundation import placeholders
from groundcrew.sandbox.policy import Grant, Home, Layout, Policy, is_within, lay_out, read, write

TEMP = "/tmp"

# No --new-session: an agent needs its terminal's signals. Root keeps its powers unless told not to.
_ISOLATION = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent")
_ALWAYS_PRIVATE = {".cache", ".npm", ".yarn", ".gradle", ".m2"}


def arguments(policy: Policy) -> list[str]:
    """It also makes the mount points in the private home."""
    home = policy.home
    way_home = write(home.seen_at) if home else []
    layout = lay_out([*way_home, *policy.grants, *read(*policy.sockets)])
    layout.grants.pop(TEMP, None)
    read_only = ["/"]
    mounts = [*_ISOLATION]
    if layout.grants.get("/") == Grant("/", "read"):
        mounts += ["--ro-bind", "/", "/"]
    mounts += ["--proc", "/proc", "--dev", "/dev"]
    mounts += ["--bind", policy.temp, TEMP] if policy.temp else ["--tmpfs", TEMP]
    _set_apart_from_temp(layout)
    layout.grants[TEMP] = Grant(TEMP, "hide")
    if home:
        _move_in(home, layout, policy.cwd)

    for grant in layout.outermost_first():
        path, around = grant.path, layout.above(grant.path)
        if path in ("/", TEMP) or (grant.access == "read" and _adds_nothing(grant, around)):
            continue
        if grant.access != "hide":
            option = "--bind" if grant.access == "write" else "--ro-bind"
            mounts += [option, grant.source or path, path]
        elif not _shows(around) and os.path.dirname(path) != TEMP:
            mounts += ["--dir", path] if path == os.path.expanduser("~") else []
        elif os.path.isdir(path):
            mounts += ["--tmpfs", path]
            read_only.append(path)
        else:
            mounts += ["--ro-bind", os.devnull, path]
    for link, target in layout.links.items():
        if not _shows(layout.above(link)):
            mounts += ["--symlink", target, link]
    for path in read_only:
        mounts += ["--remount-ro", path]
    return [*mounts, "--chdir", policy.cwd, "--"]


def _move_in(home: Home, layout: Layout, cwd: str) -> None:
    """Puts the private home in place of the user's, with room in it for what is shown there."""
    top = os.path.realpath(home.seen_at)
    if layout.grants.get(top) == Grant(top, "read"):
        _show_one_by_one(top, layout)
    layout.grants[top] = outer = Grant(top, "write", home.folder)
    shown = [grant.path for grant in layout.grants.values() if grant.access != "hide"]
    for grant in layout.outermost_first():
        is_needless = grant.access == "hide" and layout.above(grant.path) is outer
        if is_needless and not any(is_within(path, grant.path) for path in shown):
            del layout.grants[grant.path]

    needed = {
        path: placeholders.FOLDER if os.path.isdir(grant.source or path) else placeholders.FILE
        for path, grant in layout.grants.items()
    }
    needed |= {link: placeholders.link_to(target) for link, target in layout.links.items()}
    own = {os.path.relpath(p, top): each for p, each in needed.items() if layout.above(p) is outer}
    home.make_room(own)

    # As mount points, the folders above the workspace cannot be renamed. If they could, the mounts
    # that guard a repo that is added later would land beside it.
    above = [str(path) for path in Path(cwd).resolve().parents if str(path) not in layout.grants]
    for path in [path for path in above if layout.above(path) is outer]:
        layout.grants[path] = Grant(path, "write", f"{home.folder}/{os.path.relpath(path, top)}")


def _show_one_by_one(home: str, layout: Layout) -> None:
    """For a user who has made all of home readable."""
    for name in set(os.listdir(home)) - _ALWAYS_PRIVATE:
        if os.path.islink(path := f"{home}/{name}"):
            layout.links[path] = os.readlink(path)
        else:
            layout.grants.setdefault(path, Grant(path, "read"))


def _shows(grant: Grant | None) -> bool:
    return grant is not None and grant.access != "hide"


def _adds_nothing(grant: Grant, around: Grant | None) -> bool:
    return around is not None and around.access == "read" and not grant.source


def _set_apart_from_temp(layout: Layout) -> None:
    """Else a write beside a grant in the host's /tmp would seem to work, and then be lost."""
    for path in [*layout.grants, *layout.links]:
        parts = path.split("/")
        if path.startswith(f"{TEMP}/") and len(parts) > 3:
            top = "/".join(parts[:3])
            layout.grants.setdefault(top, Grant(top, "hide"))
