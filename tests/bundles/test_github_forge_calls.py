"""Opening a pull request on GitHub, what a poll costs, and what goes wrong."""

import time
from datetime import datetime

import pytest

from groundcrew.bundles.forges.github import repos
from groundcrew.bundles.kit.protocol import RateLimited, SourceError


@pytest.mark.parametrize(
    ("api", "served", "foreign"),
    [
        ("https://api.github.com", "git@github.com:acme/api.git", "git@ghe.example:acme/api"),
        ("https://api.github.com", "ssh://git@ssh.github.com:443/acme/api", "/srv/acme/api"),
        ("https://ghe.example/api/v3", "https://ghe.example/acme/api", "git@github.com:acme/api"),
        ("https://api.acme.ghe.com", "acme@acme.ghe.com:acme/api.git", "git@ghe.com:acme/api"),
    ],
)
def test_the_api_says_which_remotes_are_served(monkeypatch, api, served, foreign):
    monkeypatch.setenv("GITHUB_API_URL", api)
    assert list(map(repos.site().repo_of, [served, foreign])) == ["acme/api", None]


def test_opening_twice_makes_one_though_the_first_answer_is_lost(hub):
    hub.repo.bare.commit("crew/wörk", {"a": "a"})
    hub.site.faults = ["lost answer"]
    title, body = 'Say "hi" }\n' + "x" * 300, "$body \\ 🙂"
    first, second = hub.open("crew/wörk", title=title, body=body), hub.open("crew/wörk")
    [pull] = hub.repo.pulls.values()
    assert (first.number, second.number, hub.site.faults) == (1, 1, [])
    assert (pull.title[:12], pull.body) == ('Say "hi" } x', body)


def test_one_that_has_ended_is_found_only_at_its_own_commit(hub):
    hub.pull().merge("squash")
    assert (hub.open().number, len(hub.repo.pulls)) == (1, 1)
    hub.repo.bare.commit("work", {"more": "more"})
    assert hub.open().created
    assert len(hub.repo.pulls) == 2


def test_a_base_is_changed_only_on_request(hub):
    hub.repo.bare.commit("parent", {"p": "p"})
    pull = hub.pull()
    hub.open(base="parent")
    assert pull.base == "main"
    hub.open(base="parent", retarget=True)
    assert hub.see(pull).base == "parent"


def test_a_refusal_comes_with_githubs_reason(hub):
    hub.repo.bare.git("branch", "work", "main")
    with pytest.raises(SourceError, match="work in acme/alpha: No commits between main and work"):
        hub.open()


def test_a_forks_branch_is_its_own_and_can_go_upstream(hub, tmp_path, monkeypatch):
    hub.repo.bare.git("clone", "--bare", ".", str(tmp_path / "fork"))
    fork = hub.site.add_repo("me/alpha", tmp_path / "fork")
    fork.bare.commit("work", {"a": "a"})
    hub.repo.bare.commit("work", {"b": "b"})
    monkeypatch.setenv("GITHUB_UPSTREAMS", "Me/Alpha = acme/alpha")
    assert [hub.open(repo=it).number for it in (fork, hub.repo, fork)] == [1, 2, 1]
    [seen] = hub.look_at(1, remote=hub.site.remote(fork))
    assert seen.head == fork.bare.branches()["work"]


def test_fifty_cost_three_requests_and_a_slow_github_gets_smaller_ones(hub):
    hub.pull().comment("Nice.")
    assert [it.state for it in hub.look_at(*[1] * 50)] == ["open"] * 50
    assert (len(hub.site.exchanges), 5000 - hub.site.points) == (3, 9)
    hub.site.nodes_in_time = 1000
    assert [it.state for it in hub.look_at(*[1] * 5)] == ["open"] * 5
    assert [reply.status for _, reply in hub.site.exchanges[3:]] == [502, 200, 200, 200, 200]


@pytest.mark.parametrize("limit", ["used up by others", "used up just now", "secondary"])
def test_after_a_rate_limit_no_later_call_asks_until_it_ends(hub, limit):
    pull = hub.pull()
    if limit == "secondary":
        hub.site.faults = ["secondary rate limit"]
    elif limit == "used up by others":
        hub.site.points = 0
    else:
        hub.site.points = 1
        assert hub.see(pull).state == "open"
    for call in (lambda: hub.see(pull), hub.open):
        with pytest.raises(RateLimited) as limited:
            call()
        wait = datetime.fromisoformat(limited.value.retry_at).timestamp() - time.time()
        assert wait == pytest.approx(hub.site.limited_for, abs=30)
    assert len(hub.site.exchanges) == 1


def test_a_limit_that_names_no_end_is_given_longer_while_it_lasts(hub, monkeypatch):
    hub.site.limited_for, hub.site.faults = 0, ["secondary rate limit"] * 4
    now, waits = 2e9, []
    monkeypatch.setattr(time, "time", lambda: now)
    for idle in (1, 1, 1000, 1):
        with pytest.raises(RateLimited) as limited:
            hub.look_at(1)
        waits.append(datetime.fromisoformat(limited.value.retry_at).timestamp() - now)
        now += waits[-1] + idle
    assert waits == [60, 120, 240, 60]


def test_a_comment_about_rate_limits_is_no_rate_limit(hub):
    pull = hub.pull()
    pull.comment('"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]')
    assert len(hub.look_at(1, 2)[0].comments) == 1


def test_an_outage_or_a_bad_token_is_an_error_and_no_answer(hub, monkeypatch):
    hub.site.faults = ["outage"] * 4
    with pytest.raises(SourceError, match="502"):
        hub.look_at(1, 2)
    monkeypatch.setenv("GITHUB_TOKEN", "stale")
    with pytest.raises(SourceError, match="did not accept GITHUB_TOKEN"):
        hub.look_at(1)


def test_a_probe_names_what_would_go_wrong_in_each_repo(hub):
    hub.site.add_repo("acme/old").archived = True
    hub.site.add_repo("other/theirs").roles["me"] = "READ"
    remotes = [f"{hub.site.url}/{it}" for it in ("acme/old", "other/theirs", "acme/private")]
    access = hub.forge().probe([hub.remote, *remotes])
    assert (access.account, list(access.problems)) == ("me", remotes)
    for problem, word in zip(
        access.problems.values(), ["archived", "write", "access"], strict=True
    ):
        assert word in problem
