"""`crew diff`"""

import argparse

from groundcrew.cli import console, paging
from groundcrew.commands.diff import diff
from groundcrew.dispatch.lookup import find_run
from groundcrew.foundation.terminal import Page, Style

_IN_A_HUNK: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan", " ": "plain", "\\": "dim"}


def run(args: argparse.Namespace) -> int:
    config, record = console.load_config(logged=False), find_run(args.task)
    if not (patch := diff(config, record)):
        console.complain(f"{record.task_id} has changed nothing.")
        return 0
    page, is_in_hunk = Page.for_stdout(), False
    for line in patch.removesuffix("\n").split("\n"):
        is_in_hunk = line.startswith("@@") or (is_in_hunk and line[:1] in _IN_A_HUNK)
        page.code(line, _IN_A_HUNK[line[0]] if is_in_hunk else "bold")
    paging.show(page)
    return 0
