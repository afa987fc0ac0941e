"""`crew cleanup`"""

import argparse

from groundcrew.cli import console, several
from groundcrew.commands.cleanup import clean_many, clean_one
from groundcrew.dispatch.teardown import Cleanup, Options
from groundcrew.foundation.errors import CrewError


def run(args: argparse.Namespace) -> int:
    if [bool(args.task), args.all, args.delivered].count(True) != 1:
        raise CrewError("say what to clean up, with one of: TASK, --delivered, --all.")
    config = console.load_config(logged=not args.dry_run)
    options = Options(force=args.force, dry_run=args.dry_run)
    console.outlive_session()
    results: list[Cleanup] = []

    def report(result: Cleanup) -> None:
        results.append(result)
        _show(result, dry_run=args.dry_run)

    status = several.each(args.task, lambda task: report(clean_one(config, task, options)))
    if not args.task:
        for result in clean_many(config, options, delivered_only=args.delivered):
            report(result)
        if not results:
            console.say("There is nothing to clean up.")
    return status or int(any(result.refusal for result in results))


def _show(result: Cleanup, *, dry_run: bool) -> None:
    if result.refusal:
        console.complain(f"crew: {result.task_id} stays: {result.refusal}")
    elif result.left_running:
        console.say(f"Left {result.task_id} alone: its agent is at work.")
    else:
        verb = "Would clean up" if dry_run else "Cleaned up"
        ended = f", ending its run as {result.ended_as}" if result.ended_as else ""
        saved = f"; {result.saved}" if result.saved else ""
        console.say(f"{verb} {result.task_id}{ended}{saved}.")
