"""`crew init`"""

import argparse
import sys
from pathlib import Path
from typing import get_args

from groundcrew.config.model import Config
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.questions import Questions
from groundcrew.foundation.terminal import UNWRAPPED, Page
from groundcrew.foundation.text import printable
from groundcrew.setup import init
from groundcrew.setup.v1.conversion import Action


def run(args: argparse.Namespace) -> int:
    file = init.destination(local=args.local)
    if file.exists() and not args.force:
        if args.local:
            return _accept(file, dry_run=args.dry_run)
        raise CrewError(
            f"{file} already exists. Edit it, or start again with `crew init --force`, "
            "which keeps a copy."
        )
    advice = "Nothing was written; `crew init --yes` takes the defaults."
    questions = Questions(advice, take_defaults=args.yes)
    if old := init.find_v1():
        draft = init.convert(old, file)
        _explain_conversion(draft)
        if sys.stdin.isatty() and not (args.yes or args.dry_run):
            print(f"\n{printable(draft.text)}")
            if not questions.confirm(f"Write this to {file}?"):
                raise CrewError("nothing was written.")
    else:
        draft = init.interview(file, questions)

    if args.dry_run:
        print(printable(f"Would write {file}:\n\n{draft.text}"), end="")
        return 0
    backup = init.write(draft, local=args.local)
    _report(f"Wrote {file}", draft.config, {"Previous": str(backup)} if backup else {})
    return 0


def _accept(file: Path, *, dry_run: bool) -> int:
    if dry_run:
        print(printable(f"Would accept {file} as it is."))
    else:
        _report(f"Accepted {file} as it is; it now counts in this folder", init.accept(file), {})
    return 0


def _explain_conversion(draft: init.Draft) -> None:
    page = Page.for_stdout(UNWRAPPED)
    page.heading(f"Converting {draft.converted_from}, which is left as it is")
    for note in sorted(draft.notes, key=lambda note: get_args(Action).index(note.action)):
        needs_a_look = note.action in ("dropped", "computed", "review")
        lead = f"  {note.action:9} "
        page.paragraph(
            f"{note.key}: {note.detail}", lead=lead, lead_style="yellow" if needs_a_look else "dim"
        )
    page.show()


def _report(headline: str, config: Config, more: dict[str, str]) -> None:
    page = Page.for_stdout(UNWRAPPED)
    page.heading(headline)
    for label, value in (init.summary(config) | more).items():
        page.paragraph(value, lead=f"  {label:9} ")
    page.heading("Next")
    for number, step in enumerate(init.still_to_do(config), 1):
        page.paragraph(step, lead=f"  {number}. ")
    page.show()
