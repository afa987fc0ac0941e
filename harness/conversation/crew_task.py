"""A real task, dispatched by the crew under test, for the user's agent to work on.

A placeholder agent holds the session. What crew gave it (the prompt, the folder, a `crew` that
reports to this throwaway world) is handed on, so nothing here is a copy that could drift.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..world.clean_up import folder_for_worlds
from ..world.files import Json, write_whole
from .run_context import RunContext

TASK = "TASK-1"
LAUNCH_SECONDS = 60
HANDED_ON = ("GROUNDCREW_WORKSPACE", "GROUNDCREW_TASK_ID")
# The agent keeps the user's HOME, whose git settings may lack a name or ask for a signing key.
CLONE_SETTINGS = {
    "user.name": "Scenario",
    "user.email": "scenario@example.invalid",
    "commit.gpgSign": "false",
    "core.logAllRefUpdates": "true",
}


class Assignment(NamedTuple):
    title: str
    description: str
    repos: Sequence[str]
    also_cloned: Sequence[str]


class CrewTask:
    def __init__(self, context: RunContext, crew: Sequence[str], assignment: Assignment) -> None:
        from ..crew.world import CrewWorld  # a conversation may be held without that pack

        folder = context.enter_context(folder_for_worlds())
        self._world = world = CrewWorld(folder / "world", LAUNCH_SECONDS, crew)
        context.callback(world.close)
        self._repos = [*assignment.repos, *assignment.also_cloned]
        for repo in self._repos:
            clone = world.repos.clone(repo)
            for key, value in CLONE_SETTINGS.items():
                world.repos.git(clone, "config", key, value)
        title, description, repos, _ = assignment
        world.source().add(
            [{"id": TASK, "title": title, "description": description, "repos": list(repos)}]
        )
        world.crew.run(world.operations.start(TASK))
        launch = world.agents.latest(TASK)
        self.prompt = launch.argv[-1]

        variables = shlex.join(f"{name}={value}" for name, value in launch.environment.items())
        script = f'#!/bin/sh\nexec /usr/bin/env -i {variables} crew "$@"\n'
        wrapper = write_whole(context.scratch / "bin" / "crew", script, mode=0o700)
        context.folder = Path(launch.cwd)
        context.environment |= {name: launch.environment.get(name, "") for name in HANDED_ON}
        context.environment["PATH"] = os.pathsep.join(
            [str(wrapper.parent), context.environment.get("PATH", os.defpath)]
        )

    def completion(self) -> Json | None:
        """The call in which the source heard that the task was over."""
        updates = self._world.source().journal.updates(TASK)
        return next((u for u in updates if u["stdin"]["event"]["type"] == "completed"), None)

    def repos_changed_since(self, moment: float) -> list[str]:
        places = self._world.places
        reflog = Path(".git/logs/refs/heads", places.branch(TASK))
        reflogs = {repo: places.clone(repo) / reflog for repo in self._repos}
        return [
            repo for repo, log in reflogs.items() if log.exists() and log.stat().st_mtime > moment
        ]
