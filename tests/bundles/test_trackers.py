"""What Linear, Jira and GitHub have in common, each against its stand-in."""

import time
from dataclasses import replace

import pytest

from groundcrew.bundles.kit.protocol import Rejected, SourceError


def test_only_my_unstarted_issues_that_opt_in_are_listed(site, bundle):
    site.add(title="Fix it", description="Soon.\nRepos: api, web", labels=["bug", "Agent-codex"])
    site.add(labels=["bug"])
    site.add(assignee="pat")
    site.add(assignee="")
    site.add(state="In Progress")
    site.add(state="Done")
    ((number, task),) = bundle.tasks().items()
    assert (number, task["title"], task["agent"]) == (1, "Fix it", "codex")
    assert task["repos"] == ["api", "web"]
    assert task["description"].startswith("Soon.")
    assert task["description"].split()[-1].startswith("http")
    assert bundle.get(1) == task


def test_get_explains_why_an_issue_is_not_listed(site, bundle):
    site.add(labels=[])
    site.add(assignee="pat")
    site.add(labels=["agent-a", "agent-b"])
    site.add(state="Done")
    assert "no agent-<profile> label" in bundle.get(1)["blockedReason"]
    assert "assigned to you" in bundle.get(2)["blockedReason"]
    assert "several agents (a, b)" in bundle.get(3)["blockedReason"]
    assert bundle.get(4)["terminal"]
    with pytest.raises(SourceError):
        bundle.get(5)


def test_priorities_and_every_page(site, bundle):
    site.page_limit = 2
    for priority in ("low", "", "urgent", "medium", "high", "urgent"):
        site.add(priority=priority)
    tasks = bundle.tasks()
    assert sorted(tasks, key=lambda n: -tasks[n].get("priority", 0)) == [3, 6, 5, 4, 1, 2]


def test_only_an_open_blocker_blocks(site, bundle):
    for _ in range(7):
        site.add(state="Done")
    last = site.add(labels=[])
    site.add(blockers=list(range(1, 9)))
    assert "waits for" in bundle.tasks()[9]["blockedReason"]
    last.state = "Done"
    assert bundle.ready() == [9]


def test_from_claim_to_terminal(site, bundle):
    issue = site.add()
    bundle.claim(1)
    assert (issue.state, bundle.tasks()) == ("In Progress", {})
    artifacts = [{"kind": "pr", "locator": "https://forge.example/1", "title": "The fix"}]
    bundle.complete(1, message="All green", artifacts=artifacts)
    assert (issue.state, issue.labels, bundle.tasks()) == ("In Review", ["agent-scripted"], {})
    (comment,) = site.comments(1)
    for text in ("delivered", "All green", "https://forge.example/1", "The fix"):
        assert text in comment
    issue.state, issue.assignee, issue.labels = "Done", "pat", []
    assert bundle.tasks()[1]["terminal"]
    assert bundle.tasks()[1]["terminal"]


def test_a_merge_closes_the_issue_and_a_closed_one_is_left_alone(site, bundle):
    issue = site.add()
    bundle.claim(1)
    bundle.complete(1)
    bundle.finish(1)
    assert issue.state == "Done"
    assert bundle.tasks()[1]["terminal"]

    if site.kind == "linear":
        issue.state = "Canceled"
    state, start = issue.state, len(site.exchanges)
    bundle.finish(1)
    asked = [request for request, _ in site.exchanges[start:]]
    assert issue.state == state
    assert all(it.method == "GET" or it.body["operationName"] == "Issue" for it in asked)


@pytest.mark.parametrize("site", ["linear", "jira"], indirect=True)
def test_a_workflow_with_no_done_state_says_what_to_set(site, bundle, monkeypatch):
    issue, variable = site.add(), f"{site.kind.upper()}_DONE_STATE"
    bundle.claim(1)
    monkeypatch.setenv(variable, "Shipped")
    with pytest.raises(SourceError, match=f"set {variable} to one of: .*Done"):
        bundle.finish(1)
    assert issue.state == "In Progress"


def test_a_closed_issue_is_forgotten_after_a_month(site, bundle, monkeypatch):
    site.add()
    bundle.claim(1)
    site.issues[1].state = "Done"
    bundle.tasks()
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert bundle.tasks()[1]["terminal"]
    assert bundle.tasks() == {}


def test_a_reopened_issue_is_no_longer_terminal(site, bundle):
    issue = site.add()
    bundle.claim(1)
    issue.state = "Done"
    bundle.tasks()
    issue.state = "In Review"
    assert bundle.tasks() == {}


def test_a_deleted_issue_does_not_spoil_the_poll(site, bundle):
    site.add()
    site.add()
    bundle.claim(2)
    del site.issues[2]
    assert list(bundle.tasks()) == [1]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"state": "In Progress"}, "already"),
        ({"assignee": "pat"}, "assigned to pat"),
        ({"state": "Done"}, "Done|closed"),
    ],
)
def test_a_claim_on_what_someone_else_took_is_rejected(site, bundle, change, reason):
    issue = site.add()
    assert bundle.ready() == [1]
    vars(issue).update(change)
    with pytest.raises(Rejected, match=reason):
        bundle.claim(1)
    assert change.items() <= vars(issue).items()


def test_our_own_issue_can_be_claimed_again(site, bundle):
    issue = site.add(labels=[], assignee="")
    bundle.claim(1)
    bundle.claim(1, run="r_after_crash")
    bundle.complete(1, run="r_after_crash")
    bundle.tasks()
    bundle.claim(1, run="r_follow_up")
    assert issue.state == "In Progress"
    bundle.complete(1, run="r_follow_up")
    assert len(site.comments(1)) == 2


def test_an_issue_that_was_put_back_is_anyones(site, bundle):
    issue = site.add()
    bundle.claim(1)
    bundle.complete(1)
    issue.state = "Todo"
    assert bundle.ready() == [1]
    issue.state = "In Progress"
    with pytest.raises(Rejected):
        bundle.claim(1, run="r_2")


@pytest.mark.parametrize("outcome", ["failed", "stopped"])
def test_an_undelivered_issue_waits_to_be_put_back(site, bundle, outcome):
    issue = site.add()
    bundle.claim(1)
    bundle.complete(1, outcome)
    assert outcome in site.comments(1)[0]
    assert bundle.ready() == []
    assert "blocked" not in bundle.get(1)
    issue.state = "Todo"
    assert bundle.ready() == [1]


def test_a_writeback_never_reopens(site, bundle):
    issue = site.add()
    bundle.claim(1)
    issue.state = "Done"
    bundle.complete(1)
    assert (issue.state, len(site.comments(1))) == ("Done", 1)


def test_a_retry_neither_comments_nor_moves_again(site, bundle):
    site.page_limit = 2
    issue = site.add(comments=["one", "two", "three"])
    bundle.claim(1)
    site.faults = ["lost answer"]
    with pytest.raises(SourceError, match="504"):
        bundle.complete(1)
    issue.state = "Todo"
    bundle.complete(1)
    assert (issue.state, len(site.comments(1))) == ("Todo", 4)


def test_each_progress_note_is_posted_once(site, bundle):
    site.add()
    for note in ("first", "second", "first"):
        bundle.progress(1, note)
    assert ["first" in comment for comment in site.comments(1)] == [True, False]


def test_a_link_that_follows_the_completion_is_posted_once_and_moves_nothing(site, bundle):
    issue = site.add()
    bundle.claim(1)
    bundle.complete(1)
    state, link = issue.state, {"kind": "pr", "locator": "https://forge.example/pull/7"}
    for _ in range(2):
        bundle.progress(1, "Its pull request", link)
    assert sum(link["locator"] in comment for comment in site.comments(1)) == 1
    assert (issue.state, bundle.ready()) == (state, [])


def test_a_missing_state_is_reported_and_the_issue_still_held_back(site, bundle, capsys):
    site.states = ["Todo", "Done"]
    issue = site.add()
    bundle.claim(1)
    bundle.complete(1)
    assert "was not moved" in capsys.readouterr().err
    assert f"set {site.kind.upper()}_" in site.comments(1)[0]
    assert (issue.state, bundle.ready()) == ("Todo", [])
    issue.state = "In Progress"
    bundle.tasks()
    issue.state = "Todo"
    assert bundle.ready() == [1]


def test_a_hold_outlasts_a_poll_that_misses_the_issue(site, bundle):
    site.states = ["Todo", "Done"]
    issue = site.add()
    bundle.complete(1)
    site.issues.clear()
    site.issues[2] = replace(issue, number=2, labels=[])
    assert bundle.tasks() == {}
    site.issues[1] = issue
    assert bundle.ready() == []


def test_a_huge_report_still_fits(site, bundle):
    site.add()
    artifacts = [{"kind": "pr", "locator": f"https://forge.example/{n}"} for n in range(2000)]
    bundle.complete(1, message="word " * 50_000, artifacts=artifacts)
    (comment,) = site.comments(1)
    assert len(comment) < 32_000
    assert "more in crew status" in comment


@pytest.mark.parametrize("damage", [b"", b'{"version": 1, "cla', b"\xff"])
def test_damaged_claims_stop_no_poll_and_run_nothing_again(site, bundle, tmp_path, capsys, damage):
    site.states.remove("In Progress")
    site.states.remove("In Review")
    site.add()
    site.add()
    bundle.claim(1)
    bundle.complete(1)
    (tmp_path / "claims.json").write_bytes(damage)
    assert bundle.ready() == bundle.ready() == [2]
    assert "claims.json was damaged" in capsys.readouterr().err


@pytest.mark.parametrize("line", ["After: {}", "**after:** `{}` is in", "After:\r\n- {}."])
def test_an_issue_comes_after_another(site, bundle, line):
    site.add(description="Before: it hangs\nAfter: it loads in 2-3 s, like ENG-1")
    parent = bundle.tasks()[1]
    site.add(description=line.format(parent["id"].rpartition("/")[2]))
    site.add(description=f"After: {parent['description'].split()[-1]}")
    tasks = bundle.tasks()
    assert "after" not in parent
    assert tasks[2]["after"] == tasks[3]["after"] == [parent["id"]]
