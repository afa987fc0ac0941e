"""`crew attach`"""

import argparse
import os
import sys

from groundcrew.commands import attach
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.questions import Questions


def run(args: argparse.Namespace) -> int:
    way = attach.attachment(args.task or _choose())
    if way.takes_terminal and not sys.stdin.isatty():
        raise CrewError("attaching needs a terminal. `crew status TASK` works without one.")
    sys.stdout.flush()
    os.execvpe(way.argv[0], way.argv, way.environment)


def _choose() -> str:
    sessions = attach.open_sessions()
    if not sessions:
        raise CrewError("no agent has a session. `crew status` shows why.")
    first = list(sessions)[:1]
    if len(sessions) == 1:
        return first[0]
    advice = f"Name one: {', '.join(sessions)}."
    if not sys.stdin.isatty():
        raise CrewError(f"several tasks have a session. {advice}")
    return Questions(advice).choose("Attach to which task?", sessions, first, several=False)[0]
