"""`crew pause`"""

import argparse

from groundcrew.cli import console, several
from groundcrew.commands.pause import pause
from groundcrew.run.record import Record


def run(args: argparse.Namespace) -> int:
    config = console.load_config()
    console.outlive_session()

    def pause_one(record: Record) -> None:
        pause(config, record, args.reason)
        console.say(f"Paused {record.task_id}. `crew resume {record.task_id}` reopens it.")

    return several.each_run(args.task, pause_one)
