"""`crew pause`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.pause import pause
from groundcrew.dispatch.lookup import find_run


def run(args: argparse.Namespace) -> int:
    config, record = console.load_config(), find_run(args.task)
    console.outlive_session()
    pause(config, record, args.reason)
    console.say(f"Paused {record.task_id}. `crew resume {record.task_id}` reopens it.")
    return 0
