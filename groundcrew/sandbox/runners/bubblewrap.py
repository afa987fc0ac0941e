"""A policy as bubblewrap's command line: an empty root, with each grant mounted in it."""

import os

from groundcrew.sandbox.policy import Grant, Layout, Policy, lay_out, read

TEMP = "/tmp"

# No --new-session: an agent needs its terminal's signals. Root keeps its powers unless told not to.
_ISOLATION = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent")


def arguments(policy: Policy) -> list[str]:
    layout = lay_out([*policy.grants, *read(*policy.sockets)])
    layout.grants.pop(TEMP, None)
    read_only = ["/"]
    mounts = [*_ISOLATION]
    if layout.grants.get("/") == Grant("/", "read"):
        mounts += ["--ro-bind", "/", "/"]
    mounts += ["--proc", "/proc", "--dev", "/dev"]
    mounts += ["--bind", policy.temp, TEMP] if policy.temp else ["--tmpfs", TEMP]
    _set_apart_from_temp(layout)
    layout.grants[TEMP] = Grant(TEMP, "hide")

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
