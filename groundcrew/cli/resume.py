"""`crew resume`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.resume import resume
from groundcrew.dispatch.lookup import find_run


def run(args: argparse.Namespace) -> int:
    config = console.load_config()
    console.outlive_session()
    record = resume(config, find_run(args.task), fresh=args.fresh, message=args.message)
    console.say(f"Resumed {record.task_id}. `crew attach {record.task_id}` shows it.")
    return 0
