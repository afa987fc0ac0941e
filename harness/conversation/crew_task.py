"""A real task, dispatched by the crew under test, for the user's agent to work on.

A placeholder agent holds the session. What crew gave it (the prompt, the folder, a `crew` that
reports to this throwaway world) is handed on, so nothing here is a copy that could drift.
"""

import os
import shlex
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from .. import janitor
from ..contract import Json
from ..files import write_whole
from ..world import World
from .checks import Check, Finding
from .matching import Matcher
from .seen import Seen
from .stage import Stage
from .values import excerpt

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
    def __init__(self, stage: Stage, crew: Sequence[str], assignment: Assignment) -> None:
        # Not the run's scratch folder: the path of tmux's socket must fit in about 100 bytes.
        folder = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp")).resolve()
        stage.enter_context(janitor.watching(folder))
        self._world = world = World(folder / "world", crew, LAUNCH_SECONDS)
        stage.callback(world.close)
        self._repos = [*assignment.repos, *assignment.also_cloned]
        for repo in self._repos:
            clone = world.repos.clone(repo)
            for key, value in CLONE_SETTINGS.items():
                world.repos.git(clone, "config", key, value)
        title, description, repos, _ = assignment
        world.source().add(
            [{"id": TASK, "title": title, "description": description, "repos": list(repos)}]
        )
        world.crew.run(world.operations.start(TASK)).succeeded()
        launch = world.agents.latest(TASK)
        self.prompt = launch.argv[-1]

        variables = shlex.join(f"{name}={value}" for name, value in launch.environment.items())
        script = f'#!/bin/sh\nexec /usr/bin/env -i {variables} crew "$@"\n'
        wrapper = write_whole(stage.scratch / "bin" / "crew", script, mode=0o700)
        stage.folder = Path(launch.cwd)
        stage.environment |= {name: launch.environment.get(name, "") for name in HANDED_ON}
        stage.environment["PATH"] = os.pathsep.join(
            [str(wrapper.parent), stage.environment.get("PATH", os.defpath)]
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


def outcome_is(outcome: str) -> Check:
    def judge(seen: Seen, call: Json) -> Finding:
        event = call["stdin"]["event"]
        found = f"{event['outcome']}, with the message {excerpt(event.get('message', ''))}"
        return Finding(event["outcome"] == outcome, found)

    return _about_the_completion(judge)


def has_artifact(matcher: Matcher) -> Check:
    def judge(seen: Seen, call: Json) -> Finding:
        locators = [artifact["locator"] for artifact in call["stdin"]["event"]["artifacts"]]
        holds = any(matcher.matches(locator, seen.remembered) for locator in locators)
        return Finding(holds, excerpt(locators) if locators else "no artifacts")

    return _about_the_completion(judge)


def no_later_commit() -> Check:
    def judge(seen: Seen, call: Json) -> Finding:
        assert seen.task
        late = seen.task.repos_changed_since(call["timestamp"])
        return Finding(not late, f"later commits in {', '.join(late)}" if late else "none")

    return _about_the_completion(judge)


def _about_the_completion(judge: Callable[[Seen, Json], Finding]) -> Check:
    def judge_if_there(seen: Seen) -> Finding:
        call = seen.task and seen.task.completion()
        return judge(seen, call) if call else Finding(False, "the task was never reported done")

    return Check("task", judge_if_there)
