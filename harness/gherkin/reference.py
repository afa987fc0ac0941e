"""`crewspec steps`: the vocabulary by theme, for a terminal or as the page in docs/."""

import argparse
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from .features import Unreadable
from .parameters import OneOf
from .vocabulary import Definition, packaged_scenarios, vocabulary_for

PAGE_HEAD = """\
# Steps

Every step that comes with `crewspec`, by theme. `crewspec steps WORD` searches them, together with
your own. [Scenarios](scenarios.md) explains how to put them together.

In a step, `"<name>"` is any text in double quotes, `<name>` is a bare value, `"<names>", ...` is
one or more texts joined by commas and "and", `(a|b)` is a choice and `[...]` is optional.

<!-- Written by `crewspec steps --write docs/steps.md`; edit the steps, not this page. -->
"""


def example_of(definition: Definition) -> list[str]:
    """The example as lines of Gherkin."""
    if definition.example is None:
        return []
    text, *attached = definition.example.rstrip("\n").split("\n")
    if definition.doc:
        attached = [
            '"""' + ("" if definition.doc in ("text", "exact") else "yaml"),
            *attached,
            '"""',
        ]
    return [f"{definition.kind} {text}", *(f"  {line}".rstrip() for line in attached)]


def notes_on(definition: Definition) -> str:
    columns = f"Columns: {', '.join(definition.columns)}." if definition.columns else ""
    types = [
        f"`{name}` is {kind}." for name, kind in definition.types.items() if isinstance(kind, OneOf)
    ]
    return " ".join(filter(None, [definition.explanation, columns, *types]))


def _by_theme(definitions: Iterable[Definition]) -> dict[str, list[Definition]]:
    themes: dict[str, list[Definition]] = {}
    for definition in definitions:
        themes.setdefault(definition.theme, []).append(definition)
    return themes


def as_text(definitions: Iterable[Definition]) -> str:
    lines = []
    for theme, members in _by_theme(definitions).items():
        lines += [theme, "=" * len(theme)]
        for definition in members:
            lines.append(f"{definition.kind} {definition.wording}")
            lines += [f"    {line}" for line in textwrap.wrap(notes_on(definition), 76)]
            lines += [f"    | {line}" for line in example_of(definition)]
            lines.append("")
    return "\n".join(lines)


def as_markdown(definitions: Iterable[Definition]) -> str:
    blocks = []
    for theme, members in _by_theme(definitions).items():
        blocks.append(f"## {theme}")
        for definition in members:
            blocks.append(f"**{definition.kind}** `{definition.wording}`")
            if notes := notes_on(definition):
                blocks.append(textwrap.fill(notes, 100, break_on_hyphens=False))
            blocks.append("\n".join(["```gherkin", *example_of(definition), "```"]))
    return PAGE_HEAD + "\n" + "\n\n".join(blocks) + "\n"


def _matches(definition: Definition, words: list[str]) -> bool:
    text = f"{definition.theme} {definition.wording} {definition.example} {notes_on(definition)}"
    return all(word.casefold() in text.casefold() for word in words)


def _keep_page(page: Path, write: bool) -> int:
    wanted = as_markdown(vocabulary_for(packaged_scenarios()).definitions)
    if write:
        page.write_text(wanted, "utf-8")
    elif not page.is_file() or page.read_text("utf-8") != wanted:
        print(f"{page} is out of date; run: crewspec steps --write {page}", file=sys.stderr)
        return 1
    return 0


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec steps",
        description="List the steps that features in this folder can use, each with an example.",
        epilog="example: crewspec steps worktree",
    )
    parser.add_argument("words", nargs="*", metavar="WORD", help="only steps that mention this")
    page = parser.add_mutually_exclusive_group()
    page.add_argument(
        "--write", type=Path, metavar="FILE", help="write the packaged steps as Markdown"
    )
    page.add_argument("--check", type=Path, metavar="FILE", help="fail if FILE is not that page")
    options = parser.parse_args(argv)
    try:
        if options.write or options.check:
            return _keep_page(options.write or options.check, write=bool(options.write))
        definitions = vocabulary_for(Path.cwd()).definitions
    except Unreadable as error:
        parser.exit(1, f"{error.path}:{error.line}: {error}\n")
    except OSError as error:
        parser.exit(1, f"{error.filename}: {error.strerror}\n")
    found = [definition for definition in definitions if _matches(definition, options.words)]
    if not found:
        parser.exit(1, f"No step mentions {' '.join(options.words)}; `crewspec steps` lists all.\n")
    print(as_text(found), end="")
    return 0
