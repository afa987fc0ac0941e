"""Connecting a world's crew to a stand-in for Linear, Jira or GitHub."""

from __future__ import annotations

import re
from importlib import import_module
from typing import TYPE_CHECKING

from ..gherkin.parameters import OneOf
from ..world.files import write_whole
from ..world.polling import Mismatch
from .world import CrewWorld

if TYPE_CHECKING:
    from fakes.trackers.base import Issue, StandIn


class Tracker:
    """A scenario has one, and names its issues by number."""

    def __init__(self, world: CrewWorld) -> None:
        self._world = world
        self._site: StandIn | None = None
        self._added: list[int] = []

    @property
    def site(self) -> StandIn:
        if self._site is None:
            raise Mismatch("an earlier step: Given the only source is a Linear stand-in", "none")
        return self._site

    def connect(self, vendor: str) -> None:
        world = self._world
        stand_in = getattr(import_module(f"crewspec.fakes.trackers.{vendor.lower()}"), vendor)
        self._site = site = world.cleanup.enter_context(stand_in())
        world.config.change({"sources": [{"kind": site.kind, "environment": site.settings()}]})
        world.backlogs[site.kind] = lambda: [site.task_id(number) for number in self._added]
        world.names["TOKEN"] = token = import_module("crewspec.fakes.trackers.base").TOKEN
        write_whole(world.places.config / "secrets.env", f"{site.secret}={token}\n", mode=0o600)

    def issue(self, number: int) -> Issue:
        if number not in self.site.issues:
            raise Mismatch(f"issue {number} among those of the scenario", list(self.site.issues))
        return self.site.issues[number]

    def check_state(self, state: str) -> None:
        if mistake := OneOf(self.site.workflow).mistake(state):
            raise Mismatch("a state that the tracker has", mistake)

    def add(self, row: dict[str, str]) -> None:
        if "state" in row:
            self.check_state(row["state"])
        issue = self.site.add(**row)
        self._added.append(issue.number)
        if "labels" in row:
            issue.labels = row["labels"].replace(",", " ").split()
        issue.blockers = [int(number) for number in re.findall(r"\d+", row.get("blockers", ""))]
