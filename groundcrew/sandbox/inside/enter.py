"""A sandbox's first program: `enter.py CHANNEL,PORT,... CWD_IDENTITY PROGRAM [ARGUMENT...]`.

It listens on each port, sends those sockets and its namespaces out over the channel, and then
becomes the program. `os`, `signal` and `socket` would triple its start-up, hence their C halves.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import posix
import sys


def listen(port: int) -> _socket.socket | None:
    listener = _socket.socket()
    try:
        listener.bind(("127.0.0.1", port))
    except PermissionError:  # below 1024; the proxy still reaches it
        return None
    listener.listen(1024)
    return listener


def hand_over(channel_descriptor: int, *ports: int) -> None:
    listeners = [listener for port in ports if (listener := listen(port))]
    descriptors = [posix.open(f"/proc/self/ns/{kind}", posix.O_RDONLY) for kind in ("mnt", "net")]
    descriptors += [listener.fileno() for listener in listeners]
    packed = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in descriptors)
    channel = _socket.socket(fileno=channel_descriptor)
    channel.sendmsg([b"!"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
    channel.recv(1)
    channel.close()


def main(handover: str, cwd_identity: str, *argv: str) -> None:
    here = posix.stat(".")
    if cwd_identity not in ("", f"{here.st_dev}:{here.st_ino}"):
        sys.exit("The folder to work in was replaced while the sandbox started.")
    if handover:
        hand_over(*map(int, handover.split(",")))
    # What runs around the program ignores these, so that it is the program that answers them.
    for name in ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGPIPE", "SIGXFSZ"):
        _signal.signal(getattr(_signal, name), _signal.SIG_DFL)
    try:
        posix.execv(argv[0], argv)
    except OSError as error:
        sys.exit(f"enter: execvp {argv[0]}: {error.strerror}")


if __name__ == "__main__":
    main(*sys.argv[1:])
