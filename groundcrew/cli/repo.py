"""`crew repo add`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.repo_add import add_repo
from groundcrew.dispatch.lookup import current_run


def run(args: argparse.Namespace) -> int:
    record = current_run(args.task)
    worktree = add_repo(console.load_config(of=record), record, args.repo.rstrip("/"))
    console.say(f"{args.repo} is ready in {worktree}")
    return 0
