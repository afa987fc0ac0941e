"""The GitHub forge as crew runs it: a confined process, with a token from secrets.env."""

import json
import subprocess
import sys

import pytest
from crewspec.fakes.forges.github import GitHubForge
from crewspec.fakes.trackers.base import TOKEN

from groundcrew.config import load
from groundcrew.forges.forge import configured
from groundcrew.forges.protocol import Proposal, Reference
from groundcrew.foundation import places
from groundcrew.setup import forge_checks
from groundcrew.setup.service import environment


@pytest.fixture
def github(tmp_path):
    places.config_home().mkdir(parents=True)
    places.secrets_file().write_text(f"WORK_TOKEN={TOKEN}\n")
    with GitHubForge(tmp_path / "github") as site:
        site.add_repo().bare.commit("main", {"README.md": "hello\n"})
        yield site


def config_with(settings, **rest):
    forge = {"kind": "github", "environment": settings, "secrets": {"GITHUB_TOKEN": "WORK_TOKEN"}}
    whole = {"workspace": {"baseDirectory": "~/dev"}, "sources": [], "forges": [forge | rest]}
    (file := places.config_home() / "crew.config.jsonc").write_text(json.dumps(whole))
    return load.load(file)


def clone(tmp_path, name, url):
    folder = tmp_path / "home/dev" / name
    subprocess.run(["git", "init", "-q", folder], check=True)
    subprocess.run(["git", "-C", folder, "remote", "add", "origin", url], check=True)


def test_a_log_comes_only_from_a_host_that_the_manifest_allows(github):
    [repo] = github.repos.values()
    repo.bare.commit("work", {"a": "a"})
    forge = configured(config_with(github.settings()))["github"]
    asked = Proposal(remote=github.remote(repo), branch="work", commit="", base="main", title="T")
    pull = Reference(asked.remote, forge.open(asked).number)
    repo.pulls[1].check("tests", "FAILURE", "It failed.").title = "Only its title"
    [check] = forge.poll([pull]).found[pull].checks
    assert forge.log(pull, check.id) == "It failed.\n"
    forge = configured(config_with({"GITHUB_API_URL": github.url}))["github"]
    assert forge.log(pull, check.id) == "Only its title"
    assert len(github.log_requests) == 1


def test_the_doctor_says_which_clones_a_forge_serves(github, tmp_path):
    clone(tmp_path, "alpha", github.url.replace("//", "//me:hunter2@") + "/acme/alpha.git")
    clone(tmp_path, "acme/private", "git@127.0.0.1:acme/private.git")
    clone(tmp_path, "elsewhere", "git@other.example:acme/alpha.git")
    config_with(github.settings())
    crew = [sys.executable, "-m", "groundcrew", "doctor", "--json"]
    checks = json.loads(subprocess.run(crew, capture_output=True).stdout)["checks"]
    problem, served, unserved = (it for it in checks if it["name"].startswith("forge"))
    assert (problem["status"], served["status"], unserved["status"]) == ("warn", "ok", "ok")
    assert problem["detail"].startswith("acme/private: Could not resolve to a Repository")
    assert served["detail"] == "its token is me's, and it serves 2 clones: acme/private, alpha"
    assert unserved["detail"].startswith("none serves elsewhere")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"secrets": {"GITHUB_TOKEN": "NO_TOKEN"}}, "NO_TOKEN is not set"),
        ({"secrets": {"GITHUB_TOKEN": "STALE_TOKEN"}}, "GitHub did not accept"),
        ({"secrets": {"GITHUB_TOKN": "WORK_TOKEN"}}, "Did you mean GITHUB_TOKEN?"),
        ({"kind": "githbu"}, "Did you mean github?"),
    ],
)
def test_the_doctor_fails_a_forge_that_cannot_work(github, monkeypatch, change, said):
    monkeypatch.setenv("STALE_TOKEN", "stale")
    first, *_ = forge_checks.examine(config_with(github.settings(), **change))
    assert first.status == "fail"
    assert said in first.detail


def test_the_service_is_told_of_a_token_that_only_this_shell_has(github, monkeypatch):
    monkeypatch.setenv("OF_THIS_SHELL", TOKEN)
    config = config_with(github.settings(), secrets={"GITHUB_TOKEN": "OF_THIS_SHELL"})
    assert environment.missed_by_bundles(config) == ["OF_THIS_SHELL"]
