import os

import pytest
from crewspec.fakes.trackers import base, github, jira, linear

from groundcrew.bundles.github.source import GitHub
from groundcrew.bundles.jira.source import Jira
from groundcrew.bundles.kit import http
from groundcrew.bundles.linear.source import Linear

PAIRS = {
    "linear": (linear.Linear, Linear),
    "jira": (jira.Jira, Jira),
    "github": (github.GitHub, GitHub),
}


class Caller:
    """Calls a bundle by issue number, with a new source each time, as each call is a process."""

    def __init__(self, source, site):
        self.source, self._site = source, site

    def tasks(self):
        return {
            int(t["id"].replace("#", "-").split("-")[-1]): t for t in self.source().list_tasks()
        }

    def ready(self):
        return [n for n, t in self.tasks().items() if not (t.get("blocked") or t.get("terminal"))]

    def get(self, number):
        return self.source().get_task(self._site.task_id(number))

    def claim(self, number, run="r_1"):
        self.source().claim(self._site.task_id(number), run)

    def progress(self, number, note):
        self.source().progress(self._site.task_id(number), "r_1", note)

    def complete(self, number, outcome="delivered", run="r_1", **rest):
        completion = {"outcome": outcome, "runId": run, **rest}
        self.source().complete(self._site.task_id(number), completion)


@pytest.fixture(params=PAIRS)
def site(request, tmp_path, monkeypatch):
    for name in os.environ:
        if name.lower().endswith("_proxy") or name.startswith(("LINEAR_", "JIRA_", "GITHUB_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(http, "_FIRST_RETRY_SECONDS", 0)
    with PAIRS[request.param][0]() as site:
        scratch = {"GROUNDCREW_SOURCE_SCRATCH": str(tmp_path), "no_proxy": "127.0.0.1"}
        for name, value in {**site.settings(), site.secret: base.TOKEN, **scratch}.items():
            monkeypatch.setenv(name, value)
        yield site


@pytest.fixture
def bundle(site):
    return Caller(PAIRS[site.kind][1], site)
