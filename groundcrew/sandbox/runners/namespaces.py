"""Reaches into a live Linux sandbox from outside.

The user who made a user namespace has every power in it, so none of this needs root. Joining one
cannot be undone, so each job is done by a child that lives for a millisecond.
"""

import ctypes
import fcntl
import os
import socket
import stat
import struct
from collections.abc import Callable, Sequence

from groundcrew.sandbox.policy import Grant, Layout

_libc = ctypes.CDLL(None, use_errno=True)

# From the kernel's headers. Calls this recent have one number on every architecture.
_OPEN_TREE, _MOVE_MOUNT, _OPENAT2, _MOUNT_SETATTR = 428, 429, 437, 442
_NS_GET_USERNS = 0xB701
_CLONE_NEWNS = 0x20000
_AT_FDCWD, _AT_EMPTY_PATH, _AT_RECURSIVE = -100, 0x1000, 0x8000
_OPEN_TREE_CLONE = 1
_MOVE_MOUNT_BY_DESCRIPTORS = 0x4 | 0x40
_O_PATH, _RESOLVE_NO_SYMLINKS = 0o10000000, 0x4
_READ_ONLY, _NO_SETUID, _NO_DEVICES = 1, 2, 4
_MS_PRIVATE = 1 << 18
_MNT_DETACH, _UMOUNT_NOFOLLOW = 2, 8


def connect_in(network: int, port: int) -> socket.socket:
    """A connection to a loopback port of that network namespace."""

    def connect() -> list[int]:
        _join(network)
        for family, host in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
            connection = socket.socket(family)
            if not connection.connect_ex((host, port)):
                return [connection.detach()]
        raise ConnectionRefusedError("nothing listens there")

    return socket.socket(fileno=_as_owner_of(network, connect)[0])


def tcp_sockets(network: int) -> list[str]:
    """The rows that proc_net(5) has for that network namespace."""

    def open_tables() -> list[int]:
        _join(network)
        paths = filter(os.path.exists, ("/proc/self/net/tcp", "/proc/self/net/tcp6"))
        return [os.open(path, os.O_RDONLY) for path in paths]

    rows = []
    for descriptor in _as_owner_of(network, open_tables):
        with open(descriptor) as table:
            rows += table.readlines()[1:]
    return rows


def mount_in(mounts: int, layout: Layout) -> None:
    """Adds grants to that mount namespace, following no link that an agent may have laid."""

    def mount() -> list[int]:
        # Put together in a copy of the host's mounts, so that a folder never shows up inside
        # without the read-only parts that guard it.
        _check(_libc.unshare(_CLONE_NEWNS))
        _change(_open("/"), propagation=_MS_PRIVATE)
        grants = layout.outermost_first()
        for grant, tree in [(grant, _tree_for(grant)) for grant in grants]:
            _attach(tree, grant.path)
        outermost = [(g.path, _copy(g.path)) for g in grants if not layout.above(g.path)]
        _join(mounts)
        for path, tree in outermost:
            _make_place(path, is_file=stat.S_ISREG(os.fstat(tree).st_mode))
            if not os.stat(path).st_nlink:  # what it showed has been deleted, and takes no mount
                _check(_libc.umount2(os.fsencode(path), _MNT_DETACH | _UMOUNT_NOFOLLOW))
            _attach(tree, path)
        return []

    _as_owner_of(mounts, mount)


def _as_owner_of(namespace: int, job: Callable[[], Sequence[int]]) -> list[int]:
    """The descriptors that the job returns."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        if (child := os.fork()) == 0:
            try:
                _join(fcntl.ioctl(namespace, _NS_GET_USERNS))
                socket.send_fds(theirs, [b"+"], job())
            except Exception as error:
                theirs.sendall(f"-{error}".encode(errors="replace"))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        ours.shutdown(socket.SHUT_RD)
        message, descriptors, _, _ = socket.recv_fds(ours, 4096, 2)
    if message != b"+":
        raise OSError(message[1:].decode(errors="replace"))
    return descriptors


def _tree_for(grant: Grant) -> int:
    tree = _copy(grant.source or grant.path)
    _change(tree, add=_NO_SETUID | _NO_DEVICES | (_READ_ONLY if grant.access == "read" else 0))
    return tree


def _make_place(path: str, *, is_file: bool = False) -> None:
    """In one of the sandbox's read-only, in-memory mounts, by way of a writable copy of that."""
    if os.path.lexists(path):
        return
    top = os.path.dirname(path)
    _make_place(top)
    while not os.path.ismount(top):
        top = os.path.dirname(top)
    tree = _copy(top)
    _syscall(_MOUNT_SETATTR, tree, b"", _AT_EMPTY_PATH, struct.pack("4Q", 0, _READ_ONLY, 0, 0), 32)
    make = os.mknod if is_file else os.mkdir
    make(os.path.relpath(path, top), dir_fd=tree)


def _join(namespace: int) -> None:
    _check(_libc.setns(namespace, 0))


def _open(path: str) -> int:
    how = struct.pack("3Q", _O_PATH, 0, _RESOLVE_NO_SYMLINKS)
    return _syscall(_OPENAT2, _AT_FDCWD, os.fsencode(path), how, len(how))


def _copy(path: str) -> int:
    return _syscall(_OPEN_TREE, _open(path), b"", _OPEN_TREE_CLONE | _AT_EMPTY_PATH | _AT_RECURSIVE)


def _attach(tree: int, path: str) -> None:
    _syscall(_MOVE_MOUNT, tree, b"", _open(path), b"", _MOVE_MOUNT_BY_DESCRIPTORS)


def _change(tree: int, *, add: int = 0, propagation: int = 0) -> None:
    change = struct.pack("4Q", add, 0, propagation, 0)
    _syscall(_MOUNT_SETATTR, tree, b"", _AT_EMPTY_PATH | _AT_RECURSIVE, change, len(change))


def _syscall(*arguments: int | bytes) -> int:
    return _check(
        _libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    )


def _check(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
