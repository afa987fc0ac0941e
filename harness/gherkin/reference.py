"""`crewspec steps`: the vocabulary by theme, for a terminal or as the page in docs/."""

import argparse
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..packs import PACKS
from .features import Unreadable
from .finding import own_folders
from .parameters import OneOf
from .vocabulary import Definition, packaged_scenarios, vocabulary_for

FIRST = "Most scenarios need only a few of them:"
PAGE_HEAD = """\
# Steps

Every step that comes with `crewspec`, pack by pack. `crewspec steps WORD` searches them, together
with your own. [Scenarios](scenarios.md) explains how to put them together.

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


def _grouped(definitions: Iterable[Definition]) -> dict[str | None, dict[str, list[Definition]]]:
    """By pack, with the author's own last, and then by theme."""
    packs: dict[str | None, dict[str, list[Definition]]] = {name: {} for name in (*PACKS, None)}
    for definition in definitions:
        packs[definition.pack].setdefault(definition.theme, []).append(definition)
    return {name: themes for name, themes in packs.items() if themes}


def _title(pack: str | None) -> str:
    return f"The {pack} pack, for {PACKS[pack].purpose}" if pack else "Your own steps"


def _made_of(definition: Definition) -> list[str]:
    steps = definition.compound.steps if definition.compound else []
    return [f"{step.keyword.strip()} {step.name}" for step in steps]


def as_text(definitions: Iterable[Definition], *, with_first_steps: bool = False) -> str:
    lines = []
    for pack, themes in _grouped(definitions).items():
        lines += [f"# {_title(pack)}", ""]
        if with_first_steps and pack and (first := PACKS[pack].first_steps):
            lines += [FIRST, *(f"    | {line}" for line in first), ""]
        for theme, members in themes.items():
            lines += [theme, "=" * len(theme)]
            for definition in members:
                lines.append(f"{definition.kind} {definition.wording}")
                lines += [f"    {line}" for line in textwrap.wrap(notes_on(definition), 76)]
                lines += [f"    = {line}" for line in _made_of(definition)]
                lines += [f"    | {line}" for line in example_of(definition)]
                lines.append("")
    return "\n".join(lines)


def as_markdown(definitions: Iterable[Definition]) -> str:
    packs = {name: themes for name, themes in _grouped(definitions).items() if name}
    contents, blocks = [], []
    for pack, themes in packs.items():
        anchor = _title(pack).lower().replace(",", "").replace(" ", "-")
        contents.append(f"- [{_title(pack)}](#{anchor})")
        blocks.append(f"## {_title(pack)}")
        if first := PACKS[pack].first_steps:
            blocks += [FIRST, _gherkin(first)]
        for theme, members in themes.items():
            blocks += [f"### {theme}", *(block for each in members for block in _entry(each))]
    return "\n\n".join([PAGE_HEAD.rstrip(), "\n".join(contents), *blocks]) + "\n"


def _entry(definition: Definition) -> Iterator[str]:
    yield f"**{definition.kind}** `{definition.wording}`"
    if notes := notes_on(definition):
        yield textwrap.fill(notes, 100, break_on_hyphens=False)
    made_of = [f"# Short for: {line}" for line in _made_of(definition)]
    yield _gherkin([*made_of, *example_of(definition)])


def _gherkin(lines: Iterable[str]) -> str:
    return "\n".join(["```gherkin", *lines, "```"])


def _matches(definition: Definition, words: list[str]) -> bool:
    text = f"{definition.theme} {definition.wording} {definition.example} {notes_on(definition)}"
    return all(word == definition.pack or word.casefold() in text.casefold() for word in words)


def _keep_page(page: Path, write: bool) -> int:
    wanted = as_markdown(vocabulary_for(packaged_scenarios()).definitions)
    if write:
        page.write_text(wanted, "utf-8")
    elif not page.is_file() or page.read_text("utf-8") != wanted:
        print(f"{page} is out of date; run: crewspec steps --write {page}", file=sys.stderr)
        return 1
    return 0


def _definitions_here() -> list[Definition]:
    """A project's steps/ and crewspec.yaml may be further down, beside its features."""
    vocabularies = dict.fromkeys(map(vocabulary_for, own_folders(Path.cwd())))
    found = [each for vocabulary in vocabularies for each in vocabulary.definitions]
    return list({(each.place, each.kind, each.wording): each for each in found}.values())


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec steps",
        description="List the steps that this project's features can use, each with an example.",
        epilog="example: crewspec steps output",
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
        definitions = _definitions_here()
    except Unreadable as error:
        parser.exit(1, f"{error.path}:{error.line}: {error}\n")
    except OSError as error:
        parser.exit(1, f"{error.filename}: {error.strerror}\n")
    found = [definition for definition in definitions if _matches(definition, options.words)]
    if not found:
        parser.exit(1, f"No step mentions {' '.join(options.words)}; `crewspec steps` lists all.\n")
    print(as_text(found, with_first_steps=not options.words), end="")
    return 0
