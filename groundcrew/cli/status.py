"""`crew status`"""

import argparse
from collections.abc import Callable
from typing import TypeVar

from groundcrew.cli import console
from groundcrew.config.model import Config
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.terminal import Page, print_json

T = TypeVar("T")


def run(args: argparse.Namespace) -> int:
    config = console.load_config(logged=False)
    if args.watch:
        if args.json:
            raise CrewError("--watch is for people and --json for programs. Give one of them.")
        from groundcrew.status.dashboard import app

        return app.open_on(config, args.task, local=args.local)
    if args.task:
        _show_story(config, args)
    else:
        _show_overview(config, args)
    return 0


def _show_overview(config: Config, args: argparse.Namespace) -> None:
    from groundcrew.status.gather import polling

    listings = polling.start(config, [] if args.local else None)
    # Imported while the sources are at work.
    from groundcrew.status.gather.everything import overview
    from groundcrew.status.overview import render

    _show(overview(config, listings.result), render, as_json=args.json)


def _show_story(config: Config, args: argparse.Namespace) -> None:
    from groundcrew.status.gather.one_task import story
    from groundcrew.status.story import render

    _show(story(config, args.task, local=args.local), render, as_json=args.json)


def _show(found: T, render: Callable[[Page, T], None], *, as_json: bool) -> None:
    if as_json:
        print_json(found)
    else:
        page = Page.for_stdout()
        render(page, found)
        page.show()
