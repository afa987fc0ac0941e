"""Runs the cases, and prints a Markdown table."""

import argparse
import shlex
import sys
from pathlib import Path

from benchmarks import bundles, commands, forges, git, morning, proxy, scale, toolkit, worker
from benchmarks.timing import Bench

_GROUPS = (commands, bundles, forges, scale, morning, proxy, git, worker, toolkit)
CASES = {case.__name__: case for group in _GROUPS for case in group.CASES}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("words", nargs="*", help=f"parts of the names of: {', '.join(CASES)}")
    parser.add_argument("--crew", type=shlex.split, help="default: the one beside this Python")
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    crew = args.crew or [str(Path(sys.executable).with_name("crew"))]

    print("| Work | Measured | ms | Target |\n|---|--:|--:|--:|")
    for name, case in CASES.items():
        if not args.words or any(word in name for word in args.words):
            bench = Bench(crew, args.rounds)
            case(bench)
            for work, row in bench.rows.items():
                print(f"| {work} | {row} |", flush=True)


main()
