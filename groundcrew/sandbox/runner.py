"""Whether the sandbox is on, and whether it can start."""

import os

from groundcrew.errors import CrewError


def is_on() -> bool:
    return os.environ.get("GROUNDCREW_SANDBOX") != "off"


def require() -> None:
    if is_on():
        raise CrewError("this build has no sandbox. Set GROUNDCREW_SANDBOX=off to run unconfined.")
