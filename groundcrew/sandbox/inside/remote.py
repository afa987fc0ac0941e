"""Stands in for the programs by which git reaches a remote: `remote.py ROLE ARGUMENT...`.

The supervisor takes over for a remote of the task's own. For any other, the real program runs, with
no login of the user's.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from groundcrew.sandbox.inside import ask
else:
    sys.path.append(os.path.dirname(__file__))
    import ask

_SSH_FAILED = 255


def as_http_helper(real: str, *arguments: str) -> int:
    """See gitremote-helpers(7). Once it is connected, git speaks as it does over ssh."""
    url = arguments[-1]
    if not _is_own(url):
        os.execv(real, [real, *arguments])
    while command := sys.stdin.buffer.readline().decode().strip():
        if command == "capabilities":
            os.write(1, b"connect\n\n")
        elif (service := command.removeprefix("connect git-")) in ask.GIT_SERVICES:
            os.write(1, b"\n")
            return ask.reach(service, url, protocol="version=2")
        else:
            os.write(1, b"fallback\n")
    return 0


def as_ssh(ssh: str, config: str, *arguments: str) -> int:
    """Git and git-lfs end their words with the host, and the command for it."""
    real = [ssh, "-F", config, *arguments]
    if len(arguments) < 2 or not (asked := _asked_over_ssh(arguments)):
        os.execv(ssh, real)
    service, url = asked
    if service in ask.GIT_SERVICES:
        status = ask.reach(service, url)
        if status != ask.NOT_SERVED:
            return status
    elif _is_own(url):
        print(f"crew: the sandbox does not relay {service}.", file=sys.stderr)
        return 1
    status = os.spawnv(os.P_WAIT, ssh, real)
    if status == _SSH_FAILED:
        ask.ask(["remote", "keyless", url])
    return status


def _asked_over_ssh(arguments: tuple[str, ...]) -> tuple[str, str] | None:
    *options, server, command = arguments
    program, is_quoted, path = command.partition(" '")
    if command.startswith("git-lfs-"):
        service, _, path = command.rpartition(" ")[0].partition(" ")
    elif is_quoted and (named := [it for it in ask.GIT_SERVICES if it in program]):
        service = named[0]
    else:
        return None
    path = path.strip("'").replace("'\\''", "'").replace("'\\!'", "!").replace("%", "%25")
    user, at, host = server.rpartition("@")
    port = options[options.index("-p") + 1] if "-p" in options[:-1] else ""
    host = f"[{host}]" if ":" in host else host
    return service, f"ssh://{user}{at}{host}:{port}/{path.removeprefix('/')}"


def _is_own(url: str) -> bool:
    return ask.VARIABLE in os.environ and ask.ask(["remote", "is-own", url]) == 0


def as_credential_helper(operation: str) -> int:
    description = os.fsdecode(sys.stdin.buffer.read())
    return ask.ask(["remote", "credential", description]) if operation == "get" else 0


def main(role: str, *arguments: str) -> int:
    if role == "http":
        return as_http_helper(*arguments)
    if role == "ssh":
        return as_ssh(*arguments)
    return as_credential_helper(*arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
