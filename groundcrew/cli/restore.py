"""`crew restore`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands import restore
from groundcrew.foundation.errors import CrewError
from groundcrew.workspace.attic import Entry, entries


def run(args: argparse.Namespace) -> int:
    if args.older_than is not None and not args.forget:
        raise CrewError("--older-than goes with --forget.")
    config = console.load_config()
    if args.forget:
        forgotten = restore.forget(args.task, args.older_than)
        console.say(_table(forgotten, "Forgot ") or "There was nothing to forget.")
    elif args.task:
        record, left_behind = restore.restore(config, args.task)
        console.say(
            f"Restored {record.task_id} in {record.workspace_directory}. It is paused; "
            f"`crew resume {record.task_id}` reopens it."
        )
        if left_behind:
            console.say(f"Still in the attic: {left_behind}.")
    else:
        console.say(_table(entries()) or "The attic is empty.")
    return 0


def _table(saved: list[Entry], prefix: str = "") -> str:
    width = max((len(entry.task_id) for entry in saved), default=0)
    return "\n".join(
        f"{prefix}{it.task_id:{width}}  {it.saved_at[:16].replace('T', ' ')} UTC  {it.summary}"
        for it in saved
    )
