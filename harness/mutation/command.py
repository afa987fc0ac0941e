"""`crewspec mutate`: a run of the catalog with the mutation plugin loaded."""

import argparse
from pathlib import Path

from .. import run
from .saboteurs import PACKAGED, BadSaboteurs, load


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crewspec mutate",
        description="Break crew's promises one at a time, and check that the scenarios notice.",
        epilog="It also takes what `crewspec run` does: --crew, --report-dir, -n, and paths to "
        "use in place of the catalog.",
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
    paths = args.saboteurs or [PACKAGED]
    if args.list:
        try:
            for name, saboteur in load(paths).items():
                print(f"{name}  ({', '.join(saboteur.caught_by)})\n    breaks: {saboteur.breaks}")
        except BadSaboteurs as error:
            parser.exit(1, f"{parser.prog}: {error}\n")
        return 0
    options = ["-p", "crewspec.mutation.plugin", f"--patience={args.patience}"]
    options += [f"--saboteurs={path.absolute()}" for path in paths]
    options += [f"--only={word}" for word in args.only]
    if args.every_pair:
        options.append("--every-pair")
    return run.main([*options, *rest])
