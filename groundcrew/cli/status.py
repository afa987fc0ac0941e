"""`crew status`"""

import argparse

from groundcrew.cli import console
from groundcrew.cli.terminal import Page, print_json
from groundcrew.config.model import Config
from groundcrew.errors import CrewError


def run(args: argparse.Namespace) -> int:
    config = console.load_config(logged=False)
    if args.watch:
        if args.json:
            raise CrewError("--watch is for people and --json for programs. Give one of them.")
        from groundcrew.cli import dashboard

        return dashboard.open_on(config, args.task, local=args.local)
    if args.task:
        _show_story(config, args)
    else:
        _show_overview(config, args)
    return 0


def _show_overview(config: Config, args: argparse.Namespace) -> None:
    from groundcrew.overview import polling

    listings = polling.start(config, [] if args.local else None)

    # Imported while the sources are at work.
    from groundcrew.cli import status_overview
    from groundcrew.overview import read

    overview = read.overview(config, listings.result)
    if args.json:
        print_json(overview)
    else:
        page = Page.for_stdout()
        status_overview.render(page, overview)
        page.show()


def _show_story(config: Config, args: argparse.Namespace) -> None:
    from groundcrew.cli import status_story
    from groundcrew.overview.story import story

    found = story(config, args.task, local=args.local)
    if args.json:
        print_json(found)
    else:
        page = Page.for_stdout()
        status_story.render(page, found)
        page.show()
