"""A systemd user unit."""

import os
import re
from pathlib import Path

from groundcrew.foundation import places
from groundcrew.setup.service.manager import RESTART_SECONDS, ask, order

NAME = "groundcrew.service"

_UNIT = """\
# Written by `crew service install`. Put changes in `systemctl --user edit groundcrew`.
[Unit]
Description=groundcrew watcher
StartLimitIntervalSec=0

[Service]
# The colon keeps a dollar sign in a path from being read as a variable.
ExecStart=:{command}
{environment}
Restart=always
RestartSec={restart_seconds}
# The tmux server and its agents are in this unit's cgroup, and must outlive the watcher.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
"""
_SYSTEMCTL = ("systemctl", "--user")
_NO_MANAGER = (
    "The service needs a systemd user session. Without one, have your own init system run "
    "`crew start --watch`."
)


def file() -> Path:
    return places.config_home().parent / "systemd/user" / NAME


def render(argv: list[str], environment: dict[str, str]) -> bytes:
    settings = (_quoted(f"{name}={value}") for name, value in environment.items())
    unit = _UNIT.format(
        command=" ".join(map(_quoted, argv)),
        environment="\n".join(f"Environment={setting}" for setting in settings),
        restart_seconds=RESTART_SECONDS,
    )
    return os.fsencode(unit)


def require() -> None:
    order(*_SYSTEMCTL, "show", "--property=Version", fix=_NO_MANAGER)


def start() -> None:
    # By its path, since the manager's XDG_CONFIG_HOME need not be this shell's. It reloads too.
    order(*_SYSTEMCTL, "enable", str(file()))
    order(*_SYSTEMCTL, "restart", NAME)


def remove() -> None:
    ask(*_SYSTEMCTL, "stop", NAME)  # it fails for a unit that was never loaded
    order(*_SYSTEMCTL, "disable", NAME)
    file().unlink(missing_ok=True)
    order(*_SYSTEMCTL, "daemon-reload")


def advice() -> list[str]:
    lines = ["`journalctl --user -u groundcrew` shows what it says."]
    linger = ask("loginctl", "show-user", str(os.getuid()), "--property=Linger", "--value")
    if linger.stdout.strip() != b"yes":
        lines.append(
            "Now run `loginctl enable-linger`. Without that, the service starts only when you log "
            "in, and logging out ends it with its agents."
        )
    return lines


def _quoted(word: str) -> str:
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return f'"{escaped.replace("%", "%%")}"'
