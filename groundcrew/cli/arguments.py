"""Every command and flag of `crew`."""

import argparse
from argparse import ArgumentParser as Parser
from collections.abc import Callable
from typing import Any

from groundcrew.cli import values

TASK_HELP = "a task's id, its id at its source, or its slug"


def _task(parser: Parser, *, optional: bool = False) -> None:
    nargs: dict[str, Any] = {"nargs": "?"} if optional else {}
    parser.add_argument("task", metavar="TASK", type=values.text, help=TASK_HELP, **nargs)


def _tasks(parser: Parser, *, optional: bool = False) -> None:
    nargs = "*" if optional else "+"
    parser.add_argument("task", metavar="TASK", type=values.text, help=TASK_HELP, nargs=nargs)


def add_flag(parser: Parser, name: str, meaning: str) -> None:
    parser.add_argument(name, action="store_true", help=meaning)


def _json(parser: Parser) -> None:
    add_flag(parser, "--json", "print JSON")


def _dry_run(parser: Parser) -> None:
    add_flag(parser, "--dry-run", "show what would happen, and change nothing")


def _in_session(parser: Parser) -> None:
    parser.add_argument("--task", metavar="TASK", help="default: the task of this workspace")


def add_verbose(parser: Parser) -> None:
    parser.add_argument(
        "--verbose", action="store_true", default=argparse.SUPPRESS, help="show every log line"
    )


def describe(summary: str, example: str) -> dict[str, Any]:
    return {"help": summary, "description": summary, "epilog": f"example:\n  crew {example}"}


def _actions(parser: Parser) -> Callable[[str, str, str], Parser]:
    """For a command with a second word, such as `source list`."""
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def add(name: str, summary: str, example: str) -> Parser:
        action = actions.add_parser(name, **describe(summary, example))
        add_verbose(action)
        return action

    return add


def _start(parser: Parser) -> None:
    _task(parser, optional=True)
    add_flag(parser, "--watch", "keep polling and dispatching until Ctrl-C")
    add_flag(parser, "--force", "start TASK even if it is blocked or every slot is taken")
    parser.add_argument("--agent", metavar="NAME", help="use this agent profile")
    _dry_run(parser)


def _worker(parser: Parser) -> None:
    add_flag(parser, "--health", "exit with 1 if it is down or stuck, or has no sandbox or tmux")
    parser.add_argument(
        "--patience",
        metavar="SECONDS",
        type=values.seconds,
        help="with --health: how long it may do nothing; default: 900",
    )


def _status(parser: Parser) -> None:
    _task(parser, optional=True)
    _json(parser)
    add_flag(parser, "--local", "ask no source")
    add_flag(parser, "--watch", "open the live dashboard")


def _report(parser: Parser) -> None:
    parser.add_argument(
        "--since",
        metavar="WHEN",
        type=values.since,
        default="12h",
        help="90m, 3d or a time; default: 12h",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print all of it, as Markdown")
    form.add_argument("--json", action="store_true", help="print all of it, as JSON")


def _log(parser: Parser) -> None:
    _task(parser)
    add_flag(parser, "--full", "with the whole of each tool's input and output")
    _json(parser)


def _shell(parser: Parser) -> None:
    _task(parser)
    parser.add_argument("words", metavar="-- COMMAND", nargs="*", help="default: your shell")


def _forward(parser: Parser) -> None:
    _task(parser)
    parser.add_argument(
        "port",
        metavar="PORT",
        nargs="?",
        type=values.port,
        help="default: those that it listens on",
    )


def _pause(parser: Parser) -> None:
    _tasks(parser)
    parser.add_argument("--reason", metavar="TEXT", help="kept in the run's history")


def _resume(parser: Parser) -> None:
    _tasks(parser, optional=True)
    add_flag(parser, "--all", "every task whose agent is dead")
    add_flag(parser, "--fresh", "start a new conversation in the same workspace")
    parser.add_argument(
        "--message",
        metavar="TEXT",
        type=values.text,
        help="for a live agent, or to reopen a run with",
    )


def _merge(parser: Parser) -> None:
    _tasks(parser)
    add_flag(parser, "--push", "push the default branch too")


def _cleanup(parser: Parser) -> None:
    _tasks(parser, optional=True)
    add_flag(parser, "--all", "every task whose agent is not at work")
    add_flag(parser, "--delivered", "every delivered task")
    add_flag(parser, "--force", "even if dirty; the changes go to the attic")
    _dry_run(parser)


def _restore(parser: Parser) -> None:
    _task(parser, optional=True)
    parser.add_argument(
        "--entry", metavar="TIME", type=values.text, help="one of TASK's, as listed"
    )
    add_flag(parser, "--forget", "delete from the attic for good, by TASK or by age")
    parser.add_argument("--older-than", metavar="DAYS", type=values.days, help="with --forget")


def _relieve(parser: Parser) -> None:
    parser.add_argument(
        "machine",
        metavar="MACHINE",
        nargs="?",
        type=values.text,
        help="as its claims name it; default: only list who has what",
    )
    _dry_run(parser)


def _repo(parser: Parser) -> None:
    add = _actions(parser)("add", "add a worktree of a repo to this task", "repo add acme/api")
    add.add_argument(
        "repo", metavar="REPO", type=values.text, help="a clone below the base directory"
    )
    _in_session(add)


def _artifact(parser: Parser) -> None:
    example = "artifact add https://example.com/acme/api/pull/7 --kind pr --repo acme/api"
    add = _actions(parser)("add", "report something that this task produced", example)
    add.add_argument("locator", metavar="LOCATOR", type=values.text, help="a URL, a path or an id")
    add.add_argument(
        "--kind",
        default="other",
        type=values.text,
        help="such as pr, branch, document, ticket or file",
    )
    add.add_argument("--title", help="a name for people to read")
    add.add_argument("--repo", help="the repo that it belongs to")
    _in_session(add)


def _progress(parser: Parser) -> None:
    parser.add_argument("note", metavar="NOTE", type=values.text, help="how it is going")
    _in_session(parser)


def _activity(parser: Parser) -> None:
    kinds = ("working", "turn-ended", "asking", "stumbled", "limited", "logged-out")
    parser.add_argument("kind", metavar="KIND", type=str.lower, choices=kinds, help="%(choices)s")
    parser.add_argument("text", metavar="TEXT", nargs="?", help="the question, or the error")
    add_flag(parser, "--dialog", "a dialog is open, so nothing may be typed")
    parser.add_argument("--until", metavar="TIME", type=values.moment, help="when its usage resets")
    parser.add_argument("--used", metavar="PERCENT", type=values.percent, help="of its usage limit")
    _in_session(parser)


def _done(parser: Parser) -> None:
    parser.add_argument(
        "--outcome",
        type=str.lower,
        choices=("delivered", "failed", "stopped"),
        default="delivered",
        help="default: delivered",
    )
    parser.add_argument("--message", metavar="TEXT", help="a summary, or what went wrong")
    add_flag(parser, "--allow-dirty", "even with uncommitted changes")
    _in_session(parser)


def _init(parser: Parser) -> None:
    add_flag(parser, "--yes", "ask nothing, and take the defaults")
    add_flag(parser, "--local", "write, or accept, a config in the current folder")
    add_flag(parser, "--force", "replace an existing config")
    add_flag(parser, "--dry-run", "print the config, and write nothing")


def _doctor(parser: Parser) -> None:
    parser.add_argument(
        "repo",
        metavar="REPO",
        nargs="?",
        type=lambda value: values.text(value).rstrip("/") or value,
        help="a clone below the base directory, to rehearse a task in",
    )
    _json(parser)


def _source(parser: Parser) -> None:
    add = _actions(parser)
    _json(add("list", "list the installed source bundles", "source list"))
    doctor = add("doctor", "call each configured source, and report its health", "source doctor")
    doctor.add_argument("name", metavar="NAME", nargs="?", help="only this source")
    _json(doctor)
    new = add("new", "write a small working bundle to build on", "source new my-tracker")
    new.add_argument("name", metavar="NAME", help="the bundle's name")


def _service(parser: Parser) -> None:
    add = _actions(parser)
    install = add("install", "run the watcher now and after each boot", "service install")
    add_flag(install, "--dry-run", "print the service's file, and change nothing")
    add("uninstall", "stop and remove it; agents keep running", "service uninstall")


def _completions(parser: Parser) -> None:
    parser.add_argument(
        "shell", metavar="SHELL", choices=("bash", "zsh", "fish"), help="%(choices)s"
    )


# Name: summary, example, and what adds its arguments. `groundcrew.cli.<name>.run` carries it out.
COMMANDS: dict[str, tuple[str, str, Callable[[Parser], None]]] = {
    "start": ("dispatch what is ready, or one task", "start --watch", _start),
    "status": ("show runs and the queue, or one task's story", "status TASK-1", _status),
    "report": ("sum up what became of recent tasks", "report --since 12h", _report),
    "log": ("print a task's conversation", "log TASK-1", _log),
    "attach": ("go to an agent's terminal", "attach TASK-1", lambda p: _task(p, optional=True)),
    "diff": ("show what a task has changed", "diff TASK-1", _task),
    "shell": ("run a shell or a command in a task's sandbox", "shell TASK-1 -- npm test", _shell),
    "forward": ("reach a task's server from your browser", "forward TASK-1 3000", _forward),
    "pause": ("close a task's session, and keep its work", "pause TASK-1", _pause),
    "resume": ("reopen a task's agent", 'resume TASK-1 --message "Add a test"', _resume),
    "merge": ("put a delivery on the default branch, and finish it", "merge TASK-1", _merge),
    "cleanup": ("remove a task's workspace, saving its work", "cleanup --delivered", _cleanup),
    "restore": ("list the attic, or bring a workspace back", "restore TASK-1", _restore),
    "relieve": ("take the tasks of a machine that is gone", "relieve crew-1a2b3c4d", _relieve),
    "repo": ("(in a session) add a repo to the task", "repo add acme/api", _repo),
    "artifact": ("(in a session) report a result", "artifact add notes.md --kind file", _artifact),
    "progress": ("(in a session) report how it is going", 'progress "Tests pass"', _progress),
    "activity": ("(in a session) say what the agent is doing", "activity working", _activity),
    "done": ("(in a session) complete the task", 'done --message "Fixed the leak"', _done),
    "init": ("write a config, or convert one from v1", "init --yes", _init),
    "doctor": ("check the setup, or rehearse a task in a repo", "doctor acme/api", _doctor),
    "source": ("list, check or create task sources", "source doctor", _source),
    "service": ("keep the watcher running, across reboots", "service install", _service),
    "worker": ("watch as one of a fleet, such as in a pod", "worker --health", _worker),
    "completions": ("print a shell's completion script", "completions zsh", _completions),
    "upgrade": ("reinstall from where this copy came from", "upgrade", _dry_run),
}
