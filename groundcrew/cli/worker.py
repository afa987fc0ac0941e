"""`crew worker`"""

import argparse
from typing import NoReturn

from groundcrew.cli import console
from groundcrew.foundation.errors import CrewError

PATIENCE_SECONDS = 900


def run(args: argparse.Namespace) -> int:
    if args.patience and not args.health:
        raise CrewError("--patience is for the probe: `crew worker --health --patience SECONDS`.")
    if not args.health:
        _work()
    from groundcrew.worker import health

    health.check(args.patience or PATIENCE_SECONDS)
    console.say("The worker is healthy.")
    return 0


def _work() -> NoReturn:
    from groundcrew.cli import start
    from groundcrew.worker.starting import work

    config = console.load_config()
    start.prepare_to_dispatch()
    work(config, start.show_news())
