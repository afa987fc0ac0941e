"""`crew done`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.done import finish
from groundcrew.dispatch.lookup import current_run
from groundcrew.run.record import Ending


def run(args: argparse.Namespace) -> int:
    found = current_run(args.task)
    console.outlive_session()
    ending = Ending(outcome=args.outcome, message=args.message or None)
    record = finish(console.load_config(of=found), found, ending, allow_dirty=args.allow_dirty)
    console.say(f"{record.task_id} is complete: {record.outcome}.")
    return 0
