"""A launchd agent."""

import os
import plistlib
import time
from pathlib import Path

from groundcrew.setup.service.manager import RESTART_SECONDS, ask, order

LABEL = "groundcrew.watcher"

# launchd kills a job that has not gone 20 seconds after it was told to.
_LEAVING_SECONDS = 25


def file() -> Path:
    return Path.home() / f"Library/LaunchAgents/{LABEL}.plist"


def render(argv: list[str], environment: dict[str, str]) -> bytes:
    job = {
        "Label": LABEL,
        "ProgramArguments": argv,
        "EnvironmentVariables": environment,
        "WorkingDirectory": str(Path.home()),
        "RunAtLoad": True,
        "KeepAlive": True,
        "ThrottleInterval": RESTART_SECONDS,
        "AbandonProcessGroup": True,
        # Any other type is throttled, and so would be every agent that it starts.
        "ProcessType": "Interactive",
        "StandardOutPath": str(_output()),
        "StandardErrorPath": str(_output()),
    }
    return plistlib.dumps(job)


def require() -> None:
    order("launchctl", "print", _domain(), fix="Log in at the Mac's own screen, and try again.")


def start() -> None:
    _unload()
    order("launchctl", "enable", _job())
    order("launchctl", "bootstrap", _domain(), str(file()))


def remove() -> None:
    _unload()
    file().unlink(missing_ok=True)


def advice() -> list[str]:
    return [f"It starts when you log in, and what it says goes to {_output()}."]


def _unload() -> None:
    """`bootout` may return before the job has gone, and until then it cannot be loaded again."""
    ask("launchctl", "bootout", _job())
    deadline = time.monotonic() + _LEAVING_SECONDS
    while ask("launchctl", "print", _job()).ok and time.monotonic() < deadline:
        time.sleep(0.2)


def _output() -> Path:
    return Path.home() / "Library/Logs/groundcrew.log"


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _job() -> str:
    return f"{_domain()}/{LABEL}"
