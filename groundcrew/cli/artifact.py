"""`crew artifact add`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.artifact import add_artifact
from groundcrew.dispatch.lookup import current_run
from groundcrew.run.record import Artifact


def run(args: argparse.Namespace) -> int:
    record = current_run(args.task)
    artifact = Artifact(kind=args.kind, locator=args.locator, title=args.title, repo=args.repo)
    add_artifact(console.load_config(of=record), record, artifact)
    console.say(f"Reported {artifact.locator} ({artifact.kind}) for {record.task_id}.")
    return 0
