"""`crewspec new`: a first feature file, to run and then to edit."""

import argparse
import shlex
from pathlib import Path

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
        epilog="example: crewspec new features",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is not there")
    folder = parser.parse_args(argv).folder
    path = folder / "first.feature"
    if path.exists():
        parser.exit(1, f"{path} is already there, and was left as it is; name another folder.\n")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(FEATURE, "utf-8")
    except OSError as error:
        parser.exit(1, f"Cannot write {path}: {error.strerror}; name another folder.\n")
    print(f"Wrote {path}. Run it with: crewspec run {shlex.quote(str(folder))}")
    return 0
