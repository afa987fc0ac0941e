"""`crew restore`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands import restore
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import in_bytes
from groundcrew.workspace.attic import Entry, entries


def run(args: argparse.Namespace) -> int:
    if args.older_than is not None and not args.forget:
        raise CrewError("--older-than goes with --forget.")
    if args.entry is not None and not args.task:
        raise CrewError("--entry goes with a TASK.")
    config = console.load_config()
    if args.forget:
        forgotten = restore.forget(args.task, args.entry, args.older_than)
        console.say(_table(forgotten, "Forgot ") or "There was nothing to forget.")
    elif args.task:
        record, left_behind = restore.restore(config, args.task, args.entry)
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
    sizes = [in_bytes(entry.size) if entry.size else "" for entry in saved]
    size_width = max(map(len, sizes), default=0)
    return "\n".join(
        f"{prefix}{it.task_id:{width}}  {it.stamp}  {size:>{size_width}}  {it.summary}"
        for it, size in zip(saved, sizes, strict=True)
    )
