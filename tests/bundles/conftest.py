import os

import msgspec
import pytest
from crewspec.fakes.forges.github import GitHubForge
from crewspec.fakes.trackers import base, github, jira, linear

from groundcrew.bundles.forges.github import forge
from groundcrew.bundles.github.source import GitHub
from groundcrew.bundles.jira.source import Jira
from groundcrew.bundles.kit import arbiter, http
from groundcrew.bundles.kit.forge import Proposal, Reference
from groundcrew.bundles.linear.source import Linear
from groundcrew.forges.protocol import read_entry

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

    def progress(self, number, note, *artifacts):
        self.source().progress(self._site.task_id(number), "r_1", note, list(artifacts))

    def complete(self, number, outcome="delivered", run="r_1", **rest):
        completion = {"outcome": outcome, "runId": run, **rest}
        self.source().complete(self._site.task_id(number), completion)

    def finish(self, number):
        self.source().finish(self._site.task_id(number))


def point_bundles_at(site, scratch, monkeypatch):
    for name in os.environ:
        if name.lower().endswith("_proxy") or name.startswith(("LINEAR_", "JIRA_", "GITHUB_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(http, "_FIRST_RETRY_SECONDS", 0)
    own = {"GROUNDCREW_SOURCE_SCRATCH": str(scratch), "no_proxy": "127.0.0.1"}
    for name, value in {**site.settings(), site.secret: base.TOKEN, **own}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(params=PAIRS)
def site(request, tmp_path, monkeypatch):
    with PAIRS[request.param][0]() as site:
        point_bundles_at(site, tmp_path, monkeypatch)
        yield site


@pytest.fixture
def bundle(site):
    return Caller(PAIRS[site.kind][1], site)


@pytest.fixture
def on(site, bundle, tmp_path, monkeypatch):
    """`on("a").claim(1)` is a call on that machine."""
    monkeypatch.setattr(arbiter, "_PAUSES_SECONDS", (0, 0))

    def switch(name, account="me"):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.setenv("GROUNDCREW_SOURCE_SCRATCH", str(tmp_path / name))
        monkeypatch.setenv("GROUNDCREW_MACHINE", name)
        monkeypatch.setenv(site.secret, base.token_of(account))
        return bundle

    return switch


class Hub:
    """The GitHub stand-in with one repo, and the forge, which is made anew for each call.

    Answers are read as crew reads them, so each must also be protocol 1.
    """

    forge = forge.GitHub

    def __init__(self, site):
        self.site, self.repo = site, site.add_repo()
        self.remote = site.remote(self.repo)
        self.repo.bare.commit("main", {"README.md": "hello\n"})

    def pull(self, branch="work", files=None):
        self.repo.bare.commit(branch, files or {f"{branch}.md": "work\n"})
        return self.repo.open_pull(branch)

    def open(self, branch="work", repo=None, **fields):
        repo = repo or self.repo
        usual = {"commit": repo.bare.branches()[branch], "base": "main", "title": "Work"}
        proposal = Proposal(remote=self.site.remote(repo), branch=branch, **usual | fields)
        return self.forge().open(proposal)

    def look_at(self, *numbers, remote=None):
        listed = self.forge().look_at([Reference(remote or self.remote, it) for it in numbers])
        assert listed.account == "me"
        return [read_entry(msgspec.json.encode(entry))[1] for entry in listed.pull_requests]

    def see(self, pull):
        return self.look_at(pull.number)[0]

    def log(self, pull):
        check_id = self.see(pull).checks[-1].id
        return self.forge().log(Reference(self.remote, pull.number), check_id)


@pytest.fixture
def hub(request, tmp_path, monkeypatch):
    with GitHubForge(tmp_path, enterprise=getattr(request, "param", False)) as site:
        point_bundles_at(site, tmp_path, monkeypatch)
        yield Hub(site)
