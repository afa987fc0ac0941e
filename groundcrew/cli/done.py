"""`crew done`"""

import argparse
import os
import select

from groundcrew.cli import console
from groundcrew.commands.done import Caller, finish
from groundcrew.dispatch.lookup import current_run
from groundcrew.run.ending import Ending


def run(args: argparse.Namespace) -> int:
    found = current_run(args.task)
    console.outlive_session()
    ending = Ending(outcome=args.outcome, message=args.message or None)
    caller = _caller()
    record = finish(
        console.load_config(of=found), found, ending, caller, allow_dirty=args.allow_dirty
    )
    for check in record.latest_checks if record.outcome == "delivered" else ():
        console.say(f"{check.summary}.")
    if record.is_empty_delivery:
        console.complain("warning: there are no commits, so a person will be asked to look.")
    console.say(f"{record.task_id} is complete: {record.outcome}.")
    return 0


def _caller() -> Caller:
    """A confined agent is at the other end of a connection, which its supervisor passes on."""
    hang_up = select.poll()
    if connection := os.environ.pop("GROUNDCREW_CALLER", None):
        hang_up.register(int(connection), select.POLLHUP)
    return Caller(console.say, lambda: bool(hang_up.poll(0)))
