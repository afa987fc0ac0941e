"""Installing the scripted forge, and telling it what to show."""

import json
from typing import Any

from ..world.files import Json, read_if_there, write_whole
from ..world.host import fake_text
from .contract import slug, task_id
from .world import CrewWorld

NAME = "scripted"
COMMANDS = ("serves", "open", "list", "log")

_LONG_AGO = "2020-01-01T00:00:00Z"


class ScriptedForge:
    """All that it knows is in files, so each step makes its own."""

    def __init__(self, world: CrewWorld) -> None:
        self.bundle = world.places.config / "forges" / NAME
        self._scratch = world.places.state / "forge-scratch" / NAME
        self._world = world

    def install(self) -> None:
        for command in COMMANDS:
            write_whole(self.bundle / command, fake_text("scripted_forge.py"), mode=0o755)
        self.name_commands("./{}")
        self._save({"shows": {}, "errors": {}})
        self._world.config.set("forges", [{"kind": NAME}])

    def name_commands(self, pattern: str) -> None:
        commands = {command: pattern.format(command) for command in COMMANDS}
        manifest = {"protocolVersion": 1, "commands": commands}
        write_whole(self.bundle / "forge.json", json.dumps(manifest))

    def show(self, task: str, repo: str, facts: Json) -> None:
        """Fills in what the protocol needs and a scenario does not care about."""
        repos, branch = self._world.repos, f"crew/{slug(task_id(task))}"
        head = repos.git(repos.remote(repo), "rev-parse", branch)
        for check in facts.get("checks", ()):
            check.update({"id": check["name"], "commit": head} | check)
        remarks = [*facts.get("reviews", ()), *facts.get("comments", ())]
        for remark in [*remarks, *(it for each in remarks for it in each.get("comments", ()))]:
            usual = {"id": remark["body"], "at": _LONG_AGO, "author": "ada", "canWrite": True}
            remark.update(usual | remark)
        script = self._script()
        script["shows"][f"{repo} {branch}"] = facts
        self._save(script)

    def fail(self, errors: Json) -> None:
        self._save(self._script() | {"errors": errors})

    def pulls(self) -> Any:
        return json.loads(read_if_there(self._scratch / "pulls.json") or "[]")

    def calls(self) -> list[str]:
        return (read_if_there(self._scratch / "calls") or b"").decode().split()

    def _script(self) -> Json:
        text = read_if_there(self.bundle / "script.json")
        self._world.expect.now("an earlier step: Given a scripted forge", "none", text)
        return dict(json.loads(text or ""))

    def _save(self, script: Json) -> None:
        write_whole(self.bundle / "script.json", json.dumps(script))
