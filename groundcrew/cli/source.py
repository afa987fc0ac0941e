"""`crew source list`, `crew source doctor` and `crew source new`"""

import argparse
import shlex

import msgspec

from groundcrew.bundling.finding import Bundle
from groundcrew.cli import checklist, console
from groundcrew.config import load
from groundcrew.foundation.terminal import UNWRAPPED, Page, columns, print_json
from groundcrew.setup import new_source, source_checks
from groundcrew.sources.bundles import SOURCES, Manifest


def run(args: argparse.Namespace) -> int:
    if args.action == "new":
        return _create(args.name)
    if args.action == "doctor":
        return checklist.report(source_checks.examine(load.load(), args.name), as_json=args.json)
    found = SOURCES.discover()
    if args.json:
        print_json({"version": 1, "bundles": [_as_json(bundle) for bundle in found]})
    else:
        _print_table(found)
    return 0


def _create(name: str) -> int:
    folder = new_source.create(name)
    console.say(f"Wrote a working bundle to {folder}: source.py, with its backlog in tasks.json.")
    console.say(f"Check it:  crewspec source {shlex.quote(str(folder))}")
    console.say(f'Use it:    add {{"kind": "{name}"}} to "sources" in your config')
    return 0


def _print_table(found: list[Bundle[Manifest]]) -> None:
    page = Page.for_stdout(UNWRAPPED)
    width = max(columns(name) for name in ("NAME", *(bundle.name for bundle in found)))
    titles = {"NAME": width, "ORIGIN": 7, "PROTOCOL": 8, "COMMANDS": 0}
    page.row(*((title, size, "bold") for title, size in titles.items()), indent=0)
    for bundle in found:
        commands = ", ".join(_commands(bundle)) or "none"
        if bundle.manifest and not bundle.manifest.commands.update:
            commands += " (read-only)"
        version = "?" if bundle.protocol_version is None else str(bundle.protocol_version)
        page.row(
            (bundle.name, width, "plain"),
            (bundle.origin, 7, "plain"),
            (version, 8, "plain"),
            rest=commands,
            indent=0,
        )
        if bundle.overrides:
            page.paragraph("overrides the package's bundle of this name", lead="  ", style="dim")
        if bundle.problem:
            page.paragraph(bundle.problem, lead="  warning: ", lead_style="yellow")
    page.show()


def _commands(bundle: Bundle[Manifest]) -> list[str]:
    paths = msgspec.structs.asdict(bundle.manifest.commands) if bundle.manifest else {}
    return [name for name, path in paths.items() if path]


def _as_json(bundle: Bundle[Manifest]) -> dict[str, object]:
    fields = {
        "name": bundle.name,
        "origin": bundle.origin,
        "folder": str(bundle.folder),
        "protocolVersion": bundle.protocol_version,
        "commands": _commands(bundle),
        "overrides": bundle.overrides,
        "problem": bundle.problem,
    }
    return {key: value for key, value in fields.items() if value is not None}
