"""Asks the supervisor to do something on the host: `ask.py REQUEST ARGUMENT...`.

A request is its words, each ended by a NUL. The answer is a line with the exit status and the
length of the output, then the output, then the error output. For a fetch or a push, the request
also carries the two streams of git's conversation.
"""

import _socket
import os
import sys

VARIABLE = "GROUNDCREW_SUPERVISOR"
GIT_SERVICES = ("upload-pack", "receive-pack")
# The status for a URL or path that is no remote of the user's.
NOT_SERVED = 125

_NO_ANSWER = (
    b"crew: the sandbox's supervisor does not answer. From outside, run `crew pause` and "
    b"`crew resume` on this task.\n"
)


def ask(words: list[str], streams: tuple[int, ...] = ()) -> int:
    status, output, errors = answer_to(words, streams)
    for descriptor, text in ((1, output), (2, errors)):
        try:
            while text:
                text = text[os.write(descriptor, text) :]
        except OSError:  # its pipe or terminal has gone
            pass
    return status


def answer_to(words: list[str], streams: tuple[int, ...]) -> tuple[int, bytes, bytes]:
    try:
        answer = exchange(b"".join(os.fsencode(word) + b"\0" for word in words), streams)
        head, _, body = answer.partition(b"\n")
        status, length = map(int, head.split())
    except (OSError, KeyError, ValueError):
        return 1, b"", _NO_ANSWER
    except KeyboardInterrupt:
        return 130, b"", b""
    return status, body[:length], body[length:]


def exchange(request: bytes, streams: tuple[int, ...]) -> bytes:
    # A socket's path may have only about a hundred bytes, which its folder can use up.
    folder, name = os.path.split(os.environ[VARIABLE])
    here = os.open(".", getattr(os, "O_PATH", os.O_RDONLY))
    os.chdir(folder)
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(name)
    os.fchdir(here)
    os.close(here)
    packed = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in streams)
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if streams else []
    connection.sendmsg([request[:1]], rights)
    connection.sendall(request[1:])
    connection.shutdown(_socket.SHUT_WR)
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def reach(service: str, url: str, *, repo: str = "", protocol: str | None = None) -> int:
    """Hands git's conversation on stdin and stdout over. A hook has no supervisor to take it."""
    if VARIABLE not in os.environ:
        return NOT_SERVED
    protocol = protocol or os.environ.get("GIT_PROTOCOL", "")
    return ask(["remote", "git", service, url, repo, protocol], (0, 1))


def reach_folder(service: str, repo: str, path: str) -> int:
    """An agent may point a remote at a folder of its own."""
    if (status := reach(service, path, repo=repo)) == NOT_SERVED:
        os.execvp("git", ["git", service, path])
    return status


def main(request: str, *arguments: str) -> int:
    if request in GIT_SERVICES:
        return reach_folder(request, *arguments)
    to_sign = [os.fsdecode(sys.stdin.buffer.read())] if request == "sign" else []
    return ask([request, *arguments, *to_sign])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
