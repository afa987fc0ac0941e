"""`crew merge`"""

import argparse

from groundcrew.cli import console, several
from groundcrew.commands.merge import Landing, Result, merge
from groundcrew.dispatch import restacking
from groundcrew.dispatch.lookup import NoSuchRun, find_run
from groundcrew.run import handover


def run(args: argparse.Namespace) -> int:
    config = console.load_config()
    console.outlive_session()
    remote = config.settings.git.remote
    unpushed = " This pushed nothing, so use `git push`." if args.push else ""

    def merge_one(reference: str) -> None:
        try:
            found = find_run(reference)
            result = merge(config, found, push=args.push, tell=console.say)
        except NoSuchRun:
            if (task_id := handover.merged_task(reference)) is None:
                raise
            console.say(f"{task_id} has been merged and cleaned up already.{unpushed}")
            return
        if not result.landings:
            console.say(f"{found.task_id} has been merged already.{unpushed}")
        for landing in result.landings:
            console.say(_about(found.task_id, landing, remote, is_pushed=args.push))
        _show_the_rest(found.task_id, result)

    status = several.each(args.task, merge_one)
    console.echo.level = "info"
    console.echo.hidden_events = ("fetch_started",)
    restacking.catch_up(config)
    return status


def _about(task_id: str, landing: Landing, remote: str, *, is_pushed: bool) -> str:
    branch = landing.branch
    where = f"{branch.name} of {landing.repo}, now at {landing.commit[:7]}"
    said = f"Merged {task_id} into {where}." if landing.is_news else f"{task_id} is in {where}."
    if is_pushed:
        return f"{said} Pushed it to {remote}."
    if branch.has_remote and landing.commit != branch.remote:
        return f"{said} It is not pushed: run `git push {remote} {branch.name}` there."
    return said


def _show_the_rest(task_id: str, result: Result) -> None:
    for link in result.pull_requests:
        console.say(f"Crew no longer follows {link}. If it stays open after the push, close it.")
    if result.source_heard:
        console.say(f"Its source has {task_id} as finished.")
    elif result.source_heard is None:
        console.say(f"Finish {task_id} at its source yourself. Crew will not run it again.")
    if refusal := result.cleanup.refusal:
        console.complain(f"warning: the workspace of {task_id} stays: {refusal}")
    else:
        saved = f"; {result.cleanup.saved}" if result.cleanup.saved else ""
        console.say(f"Cleaned up {task_id}{saved}.")
