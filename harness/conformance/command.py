"""The command line, and the pytest plugin that hands the scenarios their bundle."""

import argparse
import os
import tempfile
from pathlib import Path

import pytest

from ..run import run_pytest
from .bundle import Bundle, locate

_PLUGINS = ("gherkin.collection", "gherkin.step_results", "report.failures")


class _Fixtures:
    def __init__(self, folder: Path, args: argparse.Namespace, scratch: Path) -> None:
        self._folder, self._args, self._scratch = folder, args, scratch

    @pytest.fixture
    def bundle(self) -> Bundle:
        args = self._args
        return Bundle(self._folder, self._scratch, dict(args.env), args.write_to, args.timeout)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec source",
        description="Check a source bundle against protocol 1. It runs unconfined, with a scratch "
        "folder of its own and its secrets from your environment. Other options go to pytest.",
        epilog="example: crewspec source ~/.config/groundcrew/task-sources/mine --write-to TEST-1",
        allow_abbrev=False,
    )
    parser.add_argument("path", metavar="PATH", help="a bundle's folder, or a shipped one's name")
    parser.add_argument(
        "--env",
        metavar="NAME=VALUE",
        type=_assignment,
        action="append",
        default=[],
        help='a setting, as in the "environment" of its entry in crew\'s config',
    )
    parser.add_argument(
        "--write-to",
        metavar="ID",
        help="a ready task to claim, comment on and complete for real; without it, nothing is",
    )
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=float, default=60, help="for each call (default: 60)"
    )
    args, for_pytest = parser.parse_known_args(argv)
    folder = locate(args.path)
    if folder is None:
        parser.error(f"{args.path} is not a folder with a source.json, nor a shipped bundle")

    here = Path(__file__).parent
    options = ["-c", os.devnull, f"--rootdir={here}", f"--confcutdir={here}", "--assert=plain"]
    options += ["--no-header", "--verbose", "-ra"]
    for plugin in ("no:cacheprovider", *(f"crewspec.{name}" for name in _PLUGINS)):
        options += ["-p", plugin]
    with tempfile.TemporaryDirectory(prefix="crewspec-source-") as scratch:
        fixtures = _Fixtures(folder, args, Path(scratch))
        return run_pytest([*options, str(here / "protocol.feature"), *for_pytest], fixtures)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text} is not NAME=VALUE")
    return name, value
