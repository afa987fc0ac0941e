"""Small programs that run inside the sandbox, on a bare interpreter that starts in a few ms."""

import os
import sys


def command(name: str) -> list[str]:
    return [sys.executable, "-IS", os.path.join(os.path.dirname(__file__), f"{name}.py")]
