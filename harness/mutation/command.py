"""`crewspec mutate`: a run with the mutation plugin loaded."""

import argparse
from pathlib import Path

from .. import run
from .saboteurs import BadSaboteurs, load, packaged


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crewspec mutate",
        description="Break the program in one way at a time, such as its exit codes or its output, "
        "and name the scenarios that do not notice.",
        epilog="It also takes what `crewspec run` does, such as paths, -k, -n and --report-dir.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--list", action="store_true", help="show the saboteurs, and run nothing")
    add("--only", action="append", default=[], metavar="NAME", help="a saboteur, or an ID")
    add("--every-pair", action="store_true", help="try each saboteur on every scenario (slow)")
    add("--patience", default="2", metavar="SECONDS", help="wait for a doomed check (default: 2)")
    add("--saboteurs", action="append", type=Path, metavar="PATH", help="your own, in YAML")
    return parser


def main(argv: list[str]) -> int:
    parser = _parser()
    args, rest = parser.parse_known_args(argv)
    if args.list:
        from ..gherkin.finding import packs_in, paths_in  # in a run, pytest has to come first

        with_crew = "crew" in packs_in(paths_in(rest) or [Path.cwd()])
        try:
            for name, saboteur in load(args.saboteurs or packaged(with_crew=with_crew)).items():
                meant_for = ", ".join(saboteur.caught_by) or "any scenario"
                print(f"{name}  ({meant_for})\n    breaks: {saboteur.breaks}")
        except BadSaboteurs as error:
            parser.exit(1, f"{parser.prog}: {error}\n")
        return 0
    options = ["-p", "crewspec.mutation.plugin", f"--patience={args.patience}"]
    options += [f"--saboteurs={path.absolute()}" for path in args.saboteurs or []]
    options += [f"--only={word}" for word in args.only]
    if args.every_pair:
        options.append("--every-pair")
    return run.main([*options, *rest])
