"""`crew forward`"""

import argparse

from groundcrew.cli import console
from groundcrew.commands.forward import forward
from groundcrew.dispatch.lookup import find_run


def run(args: argparse.Namespace) -> int:
    forward(find_run(args.task), args.port, console.say)
    return 0
