"""`overlay.py FOLDER WORK LAYER... -- [PROGRAM ARGUMENT...]` shows the layers through the folder.

It runs in namespaces of its own around the sandbox, which is the program that it then becomes. With
no program, its exit status says whether the mount works.
"""

import ctypes
import posix
import sys

_NO_SETUID_OR_DEVICES = 2 | 4
_PR_CAP_AMBIENT, _CLEAR_ALL = 47, 4
# Without `volatile`, each unmount would wait for the whole disk to be written out.
_OPTIONS = "userxattr,volatile,index=off,xino=off"


def main(arguments: list[str]) -> None:
    end = arguments.index("--")
    folders, argv = arguments[:end], arguments[end + 1 :]
    libc = ctypes.CDLL(None, use_errno=True)
    try:
        # By descriptor, since a path may hold a comma or a colon.
        upper, work, *layers = (f"/proc/self/fd/{posix.open(f, posix.O_RDONLY)}" for f in folders)
        options = f"upperdir={upper},workdir={work},lowerdir={':'.join(layers)},{_OPTIONS}".encode()
        flags = ctypes.c_ulong(_NO_SETUID_OR_DEVICES)
        if libc.mount(b"overlay", upper.encode(), b"overlay", flags, options):
            raise OSError(posix.strerror(ctypes.get_errno()))
    except OSError as error:
        print(f"crew: going on without the shared caches: {error}", file=sys.stderr, flush=True)
        if not argv:
            sys.exit(1)
    if argv:
        libc.prctl(*map(ctypes.c_ulong, (_PR_CAP_AMBIENT, _CLEAR_ALL, 0, 0, 0)))
        posix.execv(argv[0], argv)


if __name__ == "__main__":
    main(sys.argv[1:])
