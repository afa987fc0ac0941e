"""`crew progress`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.progress import report_progress
from groundcrew.dispatch.lookup import current_run
from groundcrew.run import hook_notes


def run(args: argparse.Namespace) -> int:
    task_id = hook_notes.send(args.note, args.task)
    if task_id is None:
        record = current_run(args.task)
        report_progress(console.load_config(of=record), record, args.note)
        task_id = record.task_id
    console.say(f"Noted for {task_id}.")
    return 0
