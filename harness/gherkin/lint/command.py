"""`crewspec lint`."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

from ...masking import Secrets
from ...settings import BadSettings
from ..features import Unreadable, feature_files
from ..finding import search_start
from ..reading import read_feature
from ..vocabulary import vocabulary_for
from .linter import Linter
from .problem import Problem


def lint(files: list[Path]) -> list[Problem]:
    linter, sources, problems = Linter(), {}, []
    suite_checks: dict[str, None] = {}
    for path in files:
        try:
            vocabulary = vocabulary_for(path.parent)
            for pack in vocabulary.packs.values():
                suite_checks |= dict.fromkeys(pack.suite_checks)
            source = sources[path] = read_feature(path, vocabulary)
            problems += linter.check(source, vocabulary)
        except Unreadable as error:
            problems.append(Problem(error.path, error.line, str(error)))
    for check in suite_checks:
        problems += resolve_name(check)(sources)
    return list(dict.fromkeys(problems))


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec lint",
        description="Check feature files without running them. "
        "Exits 1 if there is a problem that is more than a warning.",
        epilog="example: crewspec lint features/",
    )
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: this one)"
    )
    files: list[Path] = []
    for path in parser.parse_args(argv).paths or [search_start(Path.cwd())]:
        if not path.exists():
            parser.error(f"{path} does not exist")
        if not (found := feature_files(path.resolve())):
            parser.error(f"there is no .feature file in {path}; `crewspec new FOLDER` writes one")
        files += [file for file in found if file not in files]

    problems = lint(files)
    if problems:
        print(*_masked(problems, files), sep="\n")
    warnings = sum(problem.is_warning for problem in problems)
    counts = _count(len(problems) - warnings, "problem")
    if warnings:
        counts += f" and {_count(warnings, 'warning')}"
    print(f"{counts} in {_count(len(files), 'feature file')}", file=sys.stderr)
    return 1 if len(problems) > warnings else 0


def _masked(problems: list[Problem], files: list[Path]) -> list[str]:
    """A problem may quote its step, and CI keeps what lint prints."""
    secrets, paths = Secrets(), {*files, *(problem.path for problem in problems)}
    for folder in {path.parent for path in paths}:
        with suppress(BadSettings):  # which is one of the problems
            secrets.note_settings([folder])
    for path in paths:
        with suppress(OSError):
            secrets.note_written(path.read_text("utf-8-sig", "replace"))
    return [secrets.masked(str(problem)) for problem in problems]


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
