"""What every command shares: its output, its config, and the log lines that a person should see."""

import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from groundcrew.foundation import log, misfits
from groundcrew.foundation.text import printable

if TYPE_CHECKING:
    from groundcrew.config.model import Config
    from groundcrew.run.record import Record

_LEVELS: tuple[log.Level, ...] = ("debug", "info", "warn", "error")


def show_log_message(level: str, message: str) -> None:
    if level == "info":
        say(message)
    else:
        complain(f"{'warning' if level == 'warn' else level}: {message}")


class Echo:
    """Hands `show` the message of each log line from `level` up."""

    def __init__(self) -> None:
        self.level: log.Level = "warn"
        self.hidden_events: tuple[str, ...] = ()
        self.show: Callable[[str, str], None] = show_log_message
        self.verbose = False

    def __call__(self, line: log.Line) -> None:
        level, message = line["level"], line.get("msg")
        wanted = level in _LEVELS[_LEVELS.index(self.level) :]
        if self.verbose:
            facts = " ".join(f"{key}={line[key]}" for key in line if key not in ("ts", "msg"))
            complain(f"[{facts}] {message or ''}")
        elif message and wanted and line["event"] not in self.hidden_events:
            self.show(str(level), str(message))


echo = Echo()


def set_up(*, verbose: bool) -> None:
    echo.verbose = verbose or os.environ.get("GROUNDCREW_VERBOSE", "") not in ("", "0")
    log.listen(echo)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def say(text: str) -> None:
    _write(sys.stdout, text)


def complain(text: str) -> None:
    _write(sys.stderr, text)


def _write(stream: TextIO, text: str) -> None:
    # A terminal or pipe that has gone must not stop work half way.
    with suppress(OSError):
        stream.write(printable(text) + "\n")
        stream.flush()


def load_config(*, of: "Record | None" = None, logged: bool = True) -> "Config":
    """The config in force, or the one that launched a run. Unless `logged`, nothing is written."""
    from groundcrew.config import load

    file = Path(of.config_file) if of and of.config_file else None
    config, problem = load.or_last_good(file)
    log.write_to(config.log_file if logged else None)
    if logged:
        misfits.set_aside()
    if of and problem:
        message = f"using the last good config: {problem}"
        log.Log("shell").warn("config_rejected", message, **of.log_fields)
    return config


def outlive_session() -> None:
    """For a command that may be run inside the very session that is being closed."""
    signal.signal(signal.SIGHUP, lambda *_: None)  # not SIG_IGN, which children would inherit
