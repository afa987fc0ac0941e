"""`crew report`"""

import argparse

from groundcrew.cli import console
from groundcrew.foundation.terminal import Page, print_json
from groundcrew.status.report import gather, markdown, screen


def run(args: argparse.Namespace) -> int:
    report = gather.report(console.load_config(logged=False), args.since)
    if args.json:
        print_json(report)
    elif args.markdown:
        print(markdown.render(report))
    else:
        page = Page.for_stdout()
        screen.render(page, report)
        page.show()
    return 0
