"""`crew activity`. It prints nothing, since a CLI may hand a hook's output to its model."""

import argparse
import time

from groundcrew.commands.activity import report_activity
from groundcrew.dispatch.lookup import current_run
from groundcrew.foundation.errors import CrewError
from groundcrew.run.activity import MAX_DETAIL_CHARACTERS, Activity, Usage


def run(args: argparse.Namespace) -> int:
    if args.until and args.kind != "limited" and args.used is None:
        raise CrewError("--until says when usage resets, so it goes with `limited` or --used.")
    activity = Activity(
        kind=args.kind,
        since=time.time(),
        detail=args.text and args.text[:MAX_DETAIL_CHARACTERS],
        until=args.until if args.kind == "limited" else None,
        in_dialog=args.dialog,
        usage=None if args.used is None else Usage(args.used, args.until),
    )
    report_activity(current_run(args.task), activity)
    return 0
