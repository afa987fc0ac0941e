"""`crew shell`: a shell or a command in a task's sandbox."""

import os
import shlex
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from groundcrew.agents.visit import visiting
from groundcrew.config.model import Config
from groundcrew.dispatch import neighbours, provisioning
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.workspaces import existing_workspace
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.foreground import Foreground
from groundcrew.run.record import Record
from groundcrew.sandbox.runners import runner
from groundcrew.workspace.model import Workspace

_USERS_SHELL = '"$(command -v "$SHELL" || echo /bin/sh)"'


def shell(config: Config, found: Record, words: list[str], tell: Callable[[str], None]) -> int:
    """Gives the exit status. With no `words`, it runs the user's shell."""
    if not runner.is_on():
        raise CrewError(
            "the sandbox is off (GROUNDCREW_SANDBOX=off), so nothing would be confined. "
            f"The task's files are in {found.workspace_directory}."
        )
    runner.require()
    with ExitStack() as stack:
        with holding(found) as record:
            workspace = existing_workspace(config, record)
            neighbours.require_ours(workspace.directory)
            folder = shlex.quote(str(_folder_to_start_in(workspace, record.repos)))
            command = shlex.join(["/usr/bin/env", "--", *words]) if words else _USERS_SHELL
            script = f"cd {folder} && exec {command}\n"
            visit = stack.enter_context(visiting(provisioning.launch_of(config, record), script))
            if not words:
                tell(f"This is the sandbox of {record.task_id}. `exit` leaves it.")
                tell("Git here may push only what the task's agent may.")
            program = Foreground(visit.argv, visit.environment, [visit.guest.lock])
            visit.guest.note_supervisor(program.pid)
        status = program.wait()
        if visit.guest.was_closed:
            tell(f"The shell was closed, because the sandbox of {record.task_id} has changed.")
        elif denials := visit.denials():
            tell(denials)
        return status


def _folder_to_start_in(workspace: Workspace, repos: list[str]) -> Path:
    with suppress(OSError):
        if (here := Path(os.getcwd())).is_relative_to(workspace.directory.resolve()):
            return here
    return workspace.worktree(repos[0]) if len(repos) == 1 else workspace.directory
