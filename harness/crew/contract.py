"""The contract's names and places. Expected paths come from here, never from crew's answers."""

import re
from dataclasses import dataclass
from pathlib import Path

DEFAULT_SOURCE = "fixture"
SANDBOX_VARIABLE = "GROUNDCREW_SANDBOX"


def task_id(task: str) -> str:
    """Scenarios write "TASK-1" for "fixture:TASK-1"; what has a colon or a slash stays as it is."""
    return task if ":" in task or "/" in task else f"{DEFAULT_SOURCE}:{task}"


def slug(task: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", task_id(task).lower()).strip("-")


def session_name(task: str) -> str:
    return f"crew-{slug(task)}"


@dataclass
class Places:
    """Where things are, for one home and the settings that move them."""

    config: Path
    state: Path
    base: Path
    worktree_directory: Path | None = None
    log_file: Path | None = None
    branch_prefix: str = "crew"

    @property
    def config_file(self) -> Path:
        return self.config / "crew.config.jsonc"

    @property
    def workspaces(self) -> Path:
        return self.worktree_directory or self.base / ".groundcrew" / "worktrees"

    @property
    def log(self) -> Path:
        return self.log_file or self.state / "groundcrew.jsonl"

    @property
    def runs(self) -> Path:
        return self.state / "runs"

    @property
    def verdicts(self) -> Path:
        return self.state / "dispatch.json"

    @property
    def attic(self) -> Path:
        return self.state / "attic"

    def bundle(self, kind: str) -> Path:
        return self.config / "task-sources" / kind

    def scratch(self, source: str) -> Path:
        return self.state / "source-scratch" / source

    def clone(self, repo: str) -> Path:
        return self.base / repo

    def record(self, task: str) -> Path:
        return self.runs / f"{slug(task)}.json"

    def workspace(self, task: str) -> Path:
        return self.workspaces / slug(task)

    def worktree(self, task: str, repo: str) -> Path:
        return self.workspace(task) / repo

    def marker(self, task: str) -> Path:
        return self.workspace(task) / ".groundcrew" / "task.json"

    def branch(self, task: str) -> str:
        return f"{self.branch_prefix}/{slug(task)}"

    def named(self, name: str, task: str | None) -> Path | None:
        """What a scenario means by `${BASE}`, `${WORKSPACE:TASK-1}` and the like."""
        if task:
            return {"WORKSPACE": self.workspace(task), "RECORD": self.record(task)}.get(name)
        places = {"BASE": self.base, "CONFIG": self.config, "STATE": self.state}
        return {**places, "WORKSPACES": self.workspaces}.get(name)
