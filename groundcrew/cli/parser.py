"""Reads the command line. Only the command that is asked for has its parser built."""

import argparse
import os
from typing import Any, NoReturn

from groundcrew import __version__
from groundcrew.cli.arguments import COMMANDS, add_flag, add_verbose, describe
from groundcrew.foundation.errors import CrewError, did_you_mean


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=_formatter, **options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """argparse would leave what is unknown to the outermost parser, which knows no flags."""
        parsed, unknown = super().parse_known_args(args, namespace)
        if unknown:
            flags = [flag for action in self._actions for flag in action.option_strings]
            near = did_you_mean(unknown[0].partition("=")[0], flags)
            self.error(f"unrecognized arguments: {' '.join(unknown)}.{near}")
        return parsed, unknown

    def error(self, message: str) -> NoReturn:
        # argparse would exit with 2, which means "repo not cloned" here.
        raise CrewError(f"{message}\n{self.format_usage()}See `{self.prog} --help`.")


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Given no width, argparse imports shutil to find one, even when no help is shown.
    return argparse.RawDescriptionHelpFormatter(prog, width=80)


def build(only: str | None = None) -> Parser:
    parser = Parser(
        prog="crew",
        description="Works a backlog with sandboxed coding agents, each in its own git worktrees.",
        epilog="example:\n  crew init && crew start --watch",
    )
    parser.add_argument("--version", action="version", version=f"crew {__version__}")
    add_flag(parser, "--verbose", "show every log line")
    commands = parser.add_subparsers(
        title="commands", dest="command", required=True, metavar="COMMAND"
    )
    for name, (summary, example, add_arguments) in COMMANDS.items():
        if only in (None, name):
            command = commands.add_parser(name, **describe(summary, example))
            add_arguments(command)
            add_verbose(command)
    return parser


def parse(argv: list[str]) -> argparse.Namespace:
    if "_ARGCOMPLETE" in os.environ:  # a shell is asking; see `crew completions`
        from groundcrew.cli.completions import answer

        answer(build())
    given = argv
    # Arguments end up in JSON, which cannot hold bytes that are not UTF-8.
    argv = [os.fsencode(argument).decode(errors="replace") for argument in argv]
    if argv[:1] == ["help"]:
        argv = [*argv[1:], "--help"]
    name = next((argument for argument in argv if not argument.startswith("-")), None)
    if name and name not in COMMANDS:
        fix = did_you_mean(name, COMMANDS) or " See `crew --help`."
        raise CrewError(f'there is no command "{name}".{fix}')
    if not argv:
        raise CrewError(f"name a command.\n{build().format_help()}")
    if name == "shell" and "--" in argv:  # argparse would also drop a `--` of the command's own
        end = argv.index("--")
        args = build(name).parse_args(argv[:end])
        args.words = [*args.words, *given[end + 1 :]]
        return args
    return build(name).parse_args(argv)
