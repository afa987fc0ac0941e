"""The `crewspec` command: picks a subcommand and leaves the rest of the arguments to it."""

import argparse
import os
import sys
from importlib import import_module

from .extensions import SUBCOMMANDS

INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="crewspec",
        description="Gherkin acceptance scenarios for any crew, and for conversational agents.",
        epilog="`crewspec COMMAND --help` says more about each.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    if argv == ["--version"]:
        print("crewspec", import_module("importlib.metadata").version("groundcrew"))
        return 0
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (_, summary) in SUBCOMMANDS.items():
        commands.add_parser(name, help=summary)
    module, _ = SUBCOMMANDS[parser.parse_args(argv[:1] or ["--help"]).command]
    try:
        return int(import_module(module).main(argv[1:]))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # crewspec steps | head
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


if __name__ == "__main__":
    sys.exit(main())
