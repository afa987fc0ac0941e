"""Finding the crew under test, so that it still runs from a world's own folder and PATH."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def default_command() -> str:
    return shlex.quote(str(Path(sys.executable).with_name("crew")))


def resolve(command: str, folder: Path) -> list[str]:
    """The words of `--crew`, with the program and any file named relative to `folder` absolute."""
    program, *arguments = [os.path.expanduser(word) for word in shlex.split(command)] or [""]
    found = shutil.which(folder / program if os.sep in program else program)
    if not found:
        raise ValueError(f"there is no executable {program!r}")

    def anchored(word: str) -> str:
        is_path = (folder / word).is_file() or (os.sep in word and (folder / word).exists())
        return str(folder / word) if is_path else word

    return [os.path.abspath(found), *map(anchored, arguments)]


def interpreters_of(command: Sequence[str]) -> list[str]:
    """What a `#!/usr/bin/env NAME` line will look for on the PATH."""
    with open(command[0], "rb") as program:
        words = program.readline(200).decode(errors="replace").split()
    if not (words and words[0].startswith("#!") and words[0].endswith("/env")):
        return []
    return [word for word in words[1:] if not word.startswith("-")][:1]


@functools.cache
def why_no_sandbox() -> str | None:
    """Start the platform's runner for real: being installed does not mean that it may run."""
    if sys.platform == "darwin":
        trial = ["sandbox-exec", "-p", "(version 1)(allow default)", "true"]
    else:
        trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    if not shutil.which(trial[0]):
        return f"{trial[0]} is not installed"
    done = subprocess.run(trial, capture_output=True, text=True)
    return f"{trial[0]} cannot start here: {done.stderr.strip()}" if done.returncode else None
