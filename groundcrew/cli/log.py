"""`crew log`"""

import argparse

from groundcrew.agents.transcripts.model import Entry
from groundcrew.cli import console, paging
from groundcrew.commands.log import log
from groundcrew.foundation import clock
from groundcrew.foundation.terminal import Page, Style, clipped, columns, print_json
from groundcrew.foundation.text import abbreviated, count, printable

_STYLES: dict[str, Style] = {"user": "cyan", "agent": "green", "call": "yellow", "error": "red"}
_LINES_AT_EACH_END = 3
_MARGIN = "  "


def run(args: argparse.Namespace) -> int:
    found = log(console.load_config(logged=False), args.task)
    if args.json:
        print_json(found)
    else:
        page = Page.for_stdout()
        for number, conversation in enumerate(found.conversations, 1):
            page.heading(f"{found.task_id}, conversation {number} of {len(found.conversations)}")
            page.verbatim(abbreviated(conversation.file), indent=0, style="dim")
            if conversation.error:
                page.paragraph(f"It cannot be read: {conversation.error}.", style="red")
            for entry in conversation.entries:
                _add_entry(page, entry, full=args.full)
        paging.show(page)
    return 0 if any(it.entries for it in found.conversations) else 1


def _add_entry(page: Page, entry: Entry, *, full: bool) -> None:
    """Every line of its text is indented, so none can pass for the start of another entry."""
    if entry.kind != "result":
        who = f"tool {entry.tool}" if entry.kind == "call" else entry.kind
        page.lines.append("")
        page.verbatim(
            f"{clock.to_the_second(entry.ts)}  {who}", indent=0, style=_STYLES[entry.kind]
        )
    lines = entry.text.strip("\r\n").replace("\r\n", "\n").split("\n") if entry.text else []
    if entry.kind in ("call", "result"):
        margin = _MARGIN if entry.kind == "call" else f"{_MARGIN}| "
        for line in lines if full else _ends_of(lines):
            shown = printable(margin + line.expandtabs(4))
            page.code(shown if full else clipped(shown, page.width), "dim")
        return
    for line in (_MARGIN + it.expandtabs(4) for it in lines):
        if columns(line) <= page.width:
            page.code(line.rstrip(" "), "plain")
        else:
            page.paragraph(line, lead=" " * min(len(line) - len(line.lstrip()), page.width // 2))


def _ends_of(lines: list[str]) -> list[str]:
    if (hidden := len(lines) - 2 * _LINES_AT_EACH_END) < 2:
        return lines
    note = f"… {count(hidden, 'line')}, which --full shows"
    return [*lines[:_LINES_AT_EACH_END], note, *lines[-_LINES_AT_EACH_END:]]
