"""`crewspec lint`."""

import argparse
import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from ..features import FeatureSource, Unreadable, feature_files
from ..vocabulary import StepsNotLoaded, packaged_scenarios, vocabulary_for
from .catalog import missing_ids, unused_steps
from .features import Linter
from .problem import Problem


def lint(files: list[Path]) -> list[Problem]:
    linter, sources, problems = Linter(), {}, []
    for path in files:
        try:
            source = sources[path] = FeatureSource(path)
            problems += linter.check(source, vocabulary_for(path.parent))
        except Unreadable as error:
            problems.append(Problem(path, error.line, str(error)))
        except StepsNotLoaded as error:
            problems.append(Problem(error.path, error.line, str(error)))
    return list(dict.fromkeys([*problems, *_of_the_packaged_suite(sources)]))


def _of_the_packaged_suite(sources: dict[Path, FeatureSource]) -> Iterator[Problem]:
    catalog = feature_files(packaged_scenarios() / "catalog")
    if not sources.keys() >= set(catalog):
        return
    yield from missing_ids(sources[path] for path in catalog)
    suite = []
    for path in feature_files(packaged_scenarios()):
        with contextlib.suppress(Unreadable):
            suite.append(sources.get(path) or FeatureSource(path))
    yield from unused_steps(suite, vocabulary_for(packaged_scenarios()))


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec lint",
        description="Check feature files without running them. Exits 1 if there is a problem.",
        epilog="example: crewspec lint features/",
    )
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: this one)"
    )
    files: list[Path] = []
    for path in parser.parse_args(argv).paths or [Path.cwd()]:
        if not path.exists():
            parser.error(f"{path} does not exist")
        if not (found := feature_files(path.resolve())):
            parser.error(f"there is no .feature file in {path}; `crewspec new FOLDER` writes one")
        files += [file for file in found if file not in files]

    problems = lint(files)
    for problem in problems:
        print(problem)
    counts = f"{_count(len(problems), 'problem')} in {_count(len(files), 'feature file')}"
    print(counts, file=sys.stderr)
    return 1 if problems else 0


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
