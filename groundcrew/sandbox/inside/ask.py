"""Asks the supervisor to do something on the host: `ask.py REQUEST ARGUMENT...`.

A request is its words, each ended by a NUL. The answer is a line with the exit status and the
length of the output, then the output, then the error output. For a fetch or a push, the request
also carries git's three streams.
"""

import _socket
import os
import sys

VARIABLE = "GROUNDCREW_SUPERVISOR"
GIT_SERVICES = ("upload-pack", "receive-pack")
# The status for a path that is no remote of the user's.
NOT_SERVED = 125


def ask(words: list[str], streams: tuple[int, ...] = ()) -> int:
    try:
        answer = exchange(b"".join(os.fsencode(word) + b"\0" for word in words), streams)
        head, _, body = answer.partition(b"\n")
        status, length = map(int, head.split())
    except (OSError, KeyError, ValueError):
        print(
            "crew: the sandbox's supervisor does not answer. From outside, run `crew pause` and "
            "`crew resume` on this task.",
            file=sys.stderr,
        )
        return 1
    except KeyboardInterrupt:
        return 130
    for descriptor, text in ((1, body[:length]), (2, body[length:])):
        try:
            while text:
                text = text[os.write(descriptor, text) :]
        except OSError:  # its pipe or terminal has gone
            pass
    return status


def exchange(request: bytes, streams: tuple[int, ...]) -> bytes:
    # A socket's path may have only about a hundred bytes, which its folder can use up.
    folder, name = os.path.split(os.environ[VARIABLE])
    os.chdir(folder)
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(name)
    packed = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in streams)
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if streams else []
    connection.sendmsg([request[:1]], rights)
    connection.sendall(request[1:])
    connection.shutdown(_socket.SHUT_WR)
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def reach_remote(service: str, repo: str, path: str) -> int:
    """A hook has no supervisor, and an agent may point a remote at a folder of its own."""
    here, status = os.getcwd(), NOT_SERVED
    if VARIABLE in os.environ:
        status = ask([service, repo, path, os.environ.get("GIT_PROTOCOL", "")], (0, 1, 2))
    if status == NOT_SERVED:
        os.chdir(here)
        os.execvp("git", ["git", service, path])
    return status


def main(request: str, *arguments: str) -> int:
    if request in GIT_SERVICES:
        return reach_remote(request, *arguments)
    # On stdin, git describes the login that it wants, or gives what is to be signed.
    given = [os.fsdecode(sys.stdin.buffer.read())] if request in ("credential", "sign") else []
    return ask([request, *arguments, *given])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
