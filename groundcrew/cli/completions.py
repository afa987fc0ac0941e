"""`crew completions`, and the answers that its scripts ask for at each Tab."""

import argparse
from collections.abc import Iterable
from typing import Any

import argcomplete
from argcomplete.completers import BaseCompleter

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import one_line


def run(args: argparse.Namespace) -> int:
    print(argcomplete.shellcode(["crew"], shell=args.shell, use_defaults=False))
    return 0


def answer(parser: argparse.ArgumentParser) -> None:
    """Writes the candidates and exits."""
    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=_Names())


class _Names(BaseCompleter):
    """Reads local files only: Tab must not wait for a tracker."""

    def __call__(
        self, *, prefix: str, action: argparse.Action, parsed_args: argparse.Namespace, **_: Any
    ) -> dict[str, str]:
        try:
            found = _candidates(action.dest, parsed_args, prefix)
        except (CrewError, OSError):
            return {}
        # A shell would put an id's control characters on the command line as they are.
        return {name: one_line(about) for name, about in found.items() if name.isprintable()}


def _candidates(argument: str, args: argparse.Namespace, prefix: str) -> dict[str, str]:
    from groundcrew.config import load
    from groundcrew.foundation import names

    if argument == "task":
        tasks = _tasks(args.command)
        if any(task_id.startswith(prefix) for task_id in tasks):
            return tasks
        return {names.split_task_id(task_id)[1]: about for task_id, about in tasks.items()}
    if argument == "agent":
        return _plain(load.load().agents.profiles)
    if argument == "repo":
        from groundcrew.setup.base_directory import clones_in

        return _plain(clones_in(load.load().base_directory))
    if argument == "name" and args.action == "doctor":
        return _plain(source.source_name for source in load.load().sources)
    return {}


def _tasks(command: str) -> dict[str, str]:
    from groundcrew.dispatch import verdicts
    from groundcrew.run import store

    if command == "restore":
        from groundcrew.workspace import attic

        return _plain(entry.task_id for entry in attic.entries())
    records = list(store.load_all().records.values())
    if command == "merge":
        records = [record for record in records if record.outcome == "delivered"]
    runs = {
        record.task_id: f"{record.outcome or record.state}: {record.title}" for record in records
    }
    if command not in ("start", "status"):
        return runs
    return {task_id: it.skip_reason for task_id, it in verdicts.load().items()} | runs


def _plain(names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, "")
