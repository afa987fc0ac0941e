"""Holds a command that a confined agent sent to its own task."""

import argparse

from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError

ALLOWED = ("activity", "artifact", "done", "progress", "repo", "status")


def restrict(args: argparse.Namespace, task_id: str) -> None:
    """Judges what the real parser made of the arguments, so no spelling gets around it."""
    if args.command not in ALLOWED or getattr(args, "watch", False):
        raise CrewError(
            "that command is not available inside the sandbox. An agent has `crew activity`, "
            "`crew artifact add`, `crew done`, `crew progress`, `crew repo add` and `crew status`."
        )
    if args.task and names.match_task(args.task, {task_id}) != task_id:
        raise CrewError(f'this sandbox can act only on its own task, {task_id}, not "{args.task}".')
    args.task, args.is_confined = task_id, True
