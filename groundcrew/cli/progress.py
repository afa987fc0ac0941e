"""`crew progress`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.progress import report_progress
from groundcrew.dispatch.lookup import current_run


def run(args: argparse.Namespace) -> int:
    record = current_run(args.task)
    report_progress(console.load_config(of=record), record, args.note)
    console.say(f"Noted for {record.task_id}.")
    return 0
