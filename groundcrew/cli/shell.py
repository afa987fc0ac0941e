"""`crew shell`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.shell import shell
from groundcrew.dispatch.lookup import find_run


def run(args: argparse.Namespace) -> int:
    return shell(console.load_config(), find_run(args.task), args.words, console.complain)
