"""`crew resume`"""

import argparse

from groundcrew.cli import console, several
from groundcrew.commands.resume import resume
from groundcrew.foundation.errors import CrewError
from groundcrew.run.record import Record
from groundcrew.run.snapshot import take_snapshot

_WHAT_HAPPENED = {
    None: "Resumed {}.",
    "received": "The agent of {} has received the message.",
    "queued": "The agent of {} has the message in its queue, to read after its current step.",
}


def run(args: argparse.Namespace) -> int:
    if bool(args.task) == args.all:
        raise CrewError("say what to resume, with one of: TASK, --all.")
    config = console.load_config()
    console.outlive_session()

    def resume_one(found: Record) -> None:
        receipt = resume(config, found, fresh=args.fresh, message=args.message)
        what = _WHAT_HAPPENED[receipt].format(found.task_id)
        console.say(f"{what} `crew attach {found.task_id}` shows it.")

    tasks = args.task or [record.task_id for record in take_snapshot().dead]
    if not tasks:
        console.say("No agent is dead, so there is nothing to resume.")
    return several.each_run(tasks, resume_one)
