"""Runs as the first process of new namespaces: makes a container's root, and becomes its program.

Bubblewrap cannot stand in for a container runtime here, since it masks parts of /proc.
"""

import ctypes
import json
import os
import socket
import sys
from pathlib import Path

READ_ONLY, REMOUNT, BIND, RECURSIVE, DETACH = 1, 32, 4096, 16384, 2
MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE = 442, -100, 0x8000

libc = ctypes.CDLL(None, use_errno=True)


def check(result, what):
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(what))


def mount(source, target, kind="", flags=0):
    check(libc.mount(os.fsencode(source), bytes(target), kind.encode(), flags, None), target)


def bind(source, target, *, read_only):
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.mkdir() if os.path.isdir(source) else target.touch()
    mount(source, target, flags=BIND | RECURSIVE)
    if read_only:
        change = (ctypes.c_uint64 * 4)(READ_ONLY, 0, 0, 0)
        where = (AT_FDCWD, bytes(target), AT_RECURSIVE)
        check(libc.syscall(MOUNT_SETATTR, *where, change, ctypes.c_size_t(32)), target)


def main(spec):
    root = Path(spec["root"])
    mount("tmpfs", root, "tmpfs")
    for path, target in spec["links"].items():
        (root / path).symlink_to(target)
    for source, path, read_only in spec["mounts"]:
        bind(source, root / path.lstrip("/"), read_only=read_only)
    (root / "proc").mkdir()
    mount("proc", root / "proc", "proc")
    for path in spec["masked"]:
        bind(root / path, root / path, read_only=True)
    if spec["readOnlyRoot"]:
        mount("", root, flags=REMOUNT | BIND | READ_ONLY)
    socket.sethostname(spec["hostname"])
    os.chdir(root)
    check(libc.pivot_root(b".", b"."), "pivot_root")
    check(libc.umount2(b".", DETACH), "the old root")
    os.chdir(spec["environment"]["HOME"])
    os.execvpe(spec["argv"][0], spec["argv"], spec["environment"])


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()))
