"""The program that has the user's CLI renew a login, which it reads from stdin.

Ended between spending a token and saving the next, a CLI logs the user out. So this belongs to no
task, and keeps the lock though its caller is paused or cleaned up. It prints why it failed.
"""

import os
import subprocess
import sys
import tempfile

import msgspec

from groundcrew.foundation import names
from groundcrew.foundation.locks import Lock
from groundcrew.sandbox.supervisor.logins import Login
from groundcrew.session import lineage

_SECONDS = 60
_MAX_QUOTE = 200


def main() -> None:
    """Whoever had to wait for another's attempt makes none."""
    lineage.leave()
    login = msgspec.json.decode(sys.stdin.buffer.read(), type=Login)
    lock = Lock(f"login-{names.file_stem(os.path.realpath(login.file))}")
    is_first = lock.acquire(wait=False) or not lock.acquire()
    try:
        if is_first and login.renewal and login.is_due():
            said = _complaint_of(login.renewal.argv)
            if login.is_due():
                program = os.path.basename(login.renewal.argv[0])
                print(
                    f"{login.file} is running out, and {program} did not renew it ({said}). "
                    f"Start {program} yourself, log in if it asks, and update it if it is old."
                )
    finally:
        lock.release()


def _complaint_of(argv: list[str]) -> str:
    # A pipe would be held open by whatever the CLI leaves running.
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        try:
            subprocess.run(
                argv,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                timeout=_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        errors.seek(0)
        return " ".join(errors.read(_MAX_QUOTE).split()) or "it gave no reason"


if __name__ == "__main__":
    main()
