"""What a poll of Gitea costs. `make test-forge` holds the bundle against the real one."""

import itertools
import time
from datetime import UTC, datetime

import pytest
from crewspec.fakes.trackers.base import TOKEN, Reply, StandIn

from groundcrew.bundles.forges.gitea import poll
from groundcrew.bundles.forges.gitea.forge import Gitea
from groundcrew.bundles.forges.gitea.site import site as where
from groundcrew.bundles.kit.forge import Reference
from groundcrew.bundles.kit.protocol import RateLimited

ADA = {"id": 1, "login": "ada"}
LONG_AGO = "2020-01-01T00:00:00Z"


class Site(StandIn):
    def __init__(self):
        super().__init__()
        self.pulls = {number: self._pull(number) for number in range(1, 51)}
        self.statuses = dict.fromkeys(self.pulls, "success")
        self.reviews = {number: [] for number in self.pulls}
        self.requests_left = None

    def _pull(self, number):
        return {
            "number": number,
            "html_url": f"{self.url}/acme/alpha/pulls/{number}",
            "state": "open",
            "head": {"label": f"work-{number}", "sha": f"{number:040}", "repo_id": 1},
            "base": {"label": "main", "sha": "a" * 40, "repo_id": 1},
            "updated_at": LONG_AGO,
            "mergeable": True,
            "merged": False,
        }

    def settings(self):
        return {"GITEA_URL": self.url, "GITEA_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}

    def task_id(self, number):
        raise NotImplementedError

    def rate_limited(self):
        return Reply("slow down", 429, {"Retry-After": "600"})

    def answer(self, request):
        if len(self.exchanges) == self.requests_left:
            return self.rate_limited()
        match request.path.removeprefix("/api/v1/").removeprefix("repos/acme/alpha/").split("/"):
            case ["user"]:
                return Reply(ADA)
            case ["pulls"]:
                return Reply(list(self.pulls.values()) if request.query["page"] == "1" else [])
            case ["pulls", number]:
                return Reply(self.pulls[int(number)])
            case ["pulls", number, "reviews"]:
                found = self.reviews[int(number)]
                return Reply(found, headers={"X-Total-Count": str(len(found))})
            case ["commits", commit, "status"]:
                status = {"id": 1, "context": "unit", "status": self.statuses[int(commit)]}
                return Reply({"statuses": [status]}, headers={"X-Total-Count": "1"})
        return Reply([])

    def look(self, numbers=None):
        self.exchanges.clear()
        wanted = [Reference(f"{self.url}/acme/alpha.git", it) for it in numbers or self.pulls]
        return {it.number: it for it in Gitea().look_at(wanted).pull_requests}

    def review(self, number, at):
        review = {"id": len(self.reviews[number]), "state": "COMMENT"}
        self.reviews[number].append({**review, "submitted_at": at, "updated_at": at})
        self.pulls[number]["updated_at"] = at


@pytest.fixture
def site(tmp_path, monkeypatch):
    with Site() as site:
        for name, value in {**site.settings(), "GROUNDCREW_FORGE_SCRATCH": str(tmp_path)}.items():
            monkeypatch.setenv(name, value)
        yield site


@pytest.fixture
def minutes_between_polls(monkeypatch):
    class Clock:
        time = itertools.count(time.time(), 120).__next__

    monkeypatch.setattr(poll, "time", Clock)


@pytest.mark.usefixtures("minutes_between_polls")
def test_fifty_cost_six_requests_and_every_check_is_seen_in_its_turn(site):
    site.statuses[37] = "pending"
    site.look()
    site.statuses = dict.fromkeys(site.pulls, "failure")
    red = []
    for _ in range(13):
        seen = site.look().values()
        red.append({it.number for it in seen if it.checks[0].state == "failed"})
        assert sum(it.checks_seen_at is None for it in seen) == 4
        assert len(site.exchanges) == 6
    assert 37 in red[0]
    assert red[-1] == set(site.pulls)

    site.review(20, "2020-01-02T00:00:00Z")
    assert len(site.look()[20].reviews) == 1


def test_a_second_review_within_the_same_second_is_not_missed(site):
    site.review(1, LONG_AGO)  # which takes the turn for a discussion
    now = datetime.now(UTC).replace(microsecond=0).isoformat()
    for count in (1, 2):
        site.review(2, now)
        assert len(site.look([1, 2])[2].reviews) == count


@pytest.mark.usefixtures("minutes_between_polls")
def test_it_is_a_conflict_only_once_gitea_has_had_time_to_check(site):
    site.pulls[1]["mergeable"] = False
    assert [site.look([1])[1].conflict for _ in range(2)] == ["unknown", "yes"]
    site.pulls[1]["base"]["sha"] = "b" * 40
    assert site.look([1])[1].conflict == "unknown"


def test_a_rate_limit_is_honoured_and_what_was_read_is_kept(site, tmp_path):
    site.requests_left = 2 + 3 * 8
    with pytest.raises(RateLimited):
        site.look(range(1, 11))
    with pytest.raises(RateLimited):
        site.look(range(1, 11))
    assert site.exchanges == []

    (tmp_path / "rate-limit.json").unlink()
    assert len(site.look(range(1, 11))) == 10
    assert len(site.exchanges) == 6 + 3 * 2


@pytest.mark.parametrize(
    ("remote", "repo"),
    [
        ("https://example.com/git/acme/api.git", "acme/api"),
        ("ssh://git@example.com:2222/acme/api.git", "acme/api"),
        ("git@ssh.example.com:acme/api.git", "acme/api"),
        ("https://example.com/acme/api.git", None),
        ("git@elsewhere.example:acme/api.git", None),
    ],
)
def test_the_remotes_of_a_site_under_a_path(monkeypatch, remote, repo):
    monkeypatch.setenv("GITEA_URL", "https://example.com/git/")
    monkeypatch.setenv("GITEA_REMOTE_HOSTS", "ssh.example.com")
    assert where().repo_of(remote) == repo
