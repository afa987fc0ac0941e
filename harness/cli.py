"""The `crewspec` command: picks a subcommand and leaves the rest of the arguments to it."""

import argparse
import gc
import os
import sys
from importlib import import_module

#: Subcommand: (module, summary). The module's `main(argv: list[str]) -> int` parses its own
#: arguments, and is imported only when it is asked for.
SUBCOMMANDS = {
    "run": ("crewspec.run", "run scenarios; takes pytest's arguments"),
    "next": ("crewspec.implementing.next_command", "show the first scenario that your crew fails"),
    "contract": ("crewspec.implementing.contract_command", "print what a crew has to do"),
    "agent": ("crewspec.conversation.command", "see how your own agent does with crew's prompt"),
    "rescore": ("crewspec.conversation.rescore_command", "check saved conversations again"),
    "lint": ("crewspec.gherkin.lint.command", "check feature files without running them"),
    "steps": ("crewspec.gherkin.reference", "list the steps, each with an example"),
    "lsp": ("crewspec.authoring.lsp.command", "serve an editor with lint and completion"),
    "source": ("crewspec.conformance.command", "check a source bundle against protocol 1"),
    "new": ("crewspec.authoring.recording.new", "write a first feature file"),
    "record": ("crewspec.authoring.recording.record", "turn typed commands into a scenario"),
    "local-packages": ("crewspec.local_packages.command", "install an app from unreleased builds"),
    "merge": ("crewspec.machines.merge", "make one report of the shards of a run"),
    "compare": ("crewspec.report.compare", "put two runs side by side"),
    "mutate": ("crewspec.mutation.command", "prove that the scenarios catch a broken program"),
}
INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="crewspec",
        description="Gherkin acceptance scenarios for command-line programs and agents.",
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
        gc.disable()  # importing makes many objects, and no garbage
        command = import_module(module)
        gc.freeze()
        gc.enable()
        return int(command.main(argv[1:]))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # crewspec steps | head
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


if __name__ == "__main__":
    sys.exit(main())
