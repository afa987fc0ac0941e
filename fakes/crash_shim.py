#!/usr/bin/env python3
"""Stands in front of a program, counts the calls that crew makes, and SIGKILLs crew at one of them.

    crash-shim FOLDER PROGRAM [ARGUMENT ...]

While FOLDER/plan exists ("before 3" or "after 3"), the first process to call a shim is taken to be
crew. Each of its calls becomes a line of FOLDER/calls, and the fatal one is put in FOLDER/killed.
"""

import fcntl
import os
import signal
import subprocess
import sys


def number_of(call: str, folder: str) -> int:
    """Which of crew's calls this is; 0 if the caller is someone else."""
    caller = str(os.getppid())
    with open(os.path.join(folder, "calls"), "a+", encoding="utf-8") as calls:
        fcntl.flock(calls, fcntl.LOCK_EX)
        calls.seek(0)
        earlier = calls.readlines()
        if earlier and earlier[0].split()[0] != caller:
            return 0
        calls.write(f"{caller} {call!a}\n")
        return len(earlier) + 1


def main() -> None:
    folder, *command = sys.argv[1:]
    try:
        with open(os.path.join(folder, "plan"), encoding="utf-8") as plan:
            side, fatal = plan.read().split()
    except FileNotFoundError:
        os.execv(command[0], command)
    crew, call = os.getppid(), " ".join(command)
    number = number_of(call, folder)
    if not number:
        os.execv(command[0], command)
    # Held to the end, so that the scenario can wait for the calls that outlive crew.
    with open(os.path.join(folder, "busy"), "a") as busy:
        fcntl.flock(busy, fcntl.LOCK_SH)
        is_fatal = number == int(fatal)
        is_skipped = is_fatal and side == "before"
        status = 1 if is_skipped else subprocess.call(command, close_fds=False)
        if is_fatal and os.getppid() == crew:
            with open(os.path.join(folder, "killed"), "w", encoding="utf-8") as killed:
                killed.write(ascii(call))
            os.kill(crew, signal.SIGKILL)
    sys.exit(status)


if __name__ == "__main__":
    main()
