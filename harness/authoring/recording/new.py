"""`crewspec new`: a first feature file, to run and then to edit."""

import argparse
import os
import shlex
from pathlib import Path

from . import first_look, saving
from .takes import CannotSave

FEATURE = '''\
# `crewspec steps` lists every sentence that you can use here, each with an example.
# `crewspec lint` checks this file without running it.
Feature: My first scenario

  # A tag like this is the scenario's ID. Run it alone with: -m MINE-01
  @MINE-01
  Scenario: An agent commits its work and delivers it
    # Each scenario gets a home, repos and a tmux server of its own, so nothing of yours is touched.
    Given a cloned repo "alpha"
    And the backlog:
      | id     | title          | repos |
      | TASK-1 | Write the note | alpha |
    # A stand-in for the coding agent, which does exactly this.
    And the agent will:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: add notes}
      - done: delivered
      """
    When the orchestrator ticks
    # A check waits until it is true, so there is no need to sleep.
    Then "TASK-1" is complete as "delivered"
    And the worktree of "alpha" for "TASK-1" has the commit "add notes"
    And the source heard "claimed" and "completed" for "TASK-1"
'''


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec new",
        description="Write a small, commented feature that passes.",
        epilog="example: crewspec new --for ./build/mytool",
    )
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        default="features",
        type=Path,
        metavar="FOLDER",
        help="default: features",
    )
    add("--for", dest="command", metavar="COMMAND", help="the program that it is about")
    options = parser.parse_args(argv)
    path = options.folder / "first.feature"
    if os.path.lexists(path):
        parser.exit(1, f"{path} is already there, and was left as it is; name another folder.\n")
    try:
        if options.command is not None:
            first_look.write(path, options.command)
        elif "crew" in saving.existing_project(path).settings.packs_in_use:
            saving.write_new(path, FEATURE)
        else:
            parser.error("name the program that it is to be about, with --for COMMAND")
    except CannotSave as error:
        parser.exit(1, f"{error}\n")
    print(f"Wrote {path}. Run it with: crewspec run {shlex.quote(str(options.folder))}")
    return 0
