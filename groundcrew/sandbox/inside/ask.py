"""Asks the supervisor to do something on the host: `ask.py crew|credential ARGUMENT...`.

A request is its words, each ended by a NUL. The answer is a line with the exit status and the
length of the output, then the output, then the error output.
"""

import _socket
import os
import sys

VARIABLE = "GROUNDCREW_SUPERVISOR"


def ask(words: list[str]) -> int:
    try:
        answer = exchange(b"".join(os.fsencode(word) + b"\0" for word in words))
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


def exchange(request: bytes) -> bytes:
    # A socket's path may have only about a hundred bytes, which its folder can use up.
    folder, name = os.path.split(os.environ[VARIABLE])
    os.chdir(folder)
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(name)
    connection.sendall(request)
    connection.shutdown(_socket.SHUT_WR)
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


if __name__ == "__main__":
    # git describes the login that it wants on stdin.
    sys.exit(ask(sys.argv[1:] + ([sys.stdin.read()] if sys.argv[1] == "credential" else [])))
