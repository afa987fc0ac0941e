"""`crew repo add`"""

import argparse
import os
import shlex

from groundcrew.cli import console
from groundcrew.commands.repo_add import add_repo
from groundcrew.dispatch.lookup import current_run


def run(args: argparse.Namespace) -> int:
    record = current_run(args.task)
    repo = args.repo.rstrip("/")
    # An agent that has no sandbox is known only by the variables of its session.
    by_agent = getattr(args, "is_confined", False) or "GROUNDCREW_TASK_ID" in os.environ
    added = add_repo(console.load_config(of=record), record, repo, by_agent=by_agent)
    console.say(f"{args.repo} is ready in {added.worktree}")
    if added.lacks_local_files:
        command = shlex.join(["crew", "repo", "add", repo, "--task", record.task_id])
        console.say(
            "The local files that its .worktreeinclude names were left out, since an agent added "
            f"it. A person can give them with `{command}`, or set workspace.agentAddsLocalFiles."
        )
    return 0
