"""What the GitHub forge reports about a pull request."""

import random

import pytest
from crewspec.fakes.forges.github import PASSWORD

from groundcrew.bundles.forges.github import checks, pages


def test_the_head_and_a_conflict_are_gits_own_and_unknown_at_first(hub):
    pull = hub.pull(files={"README.md": "mine\n"})
    assert [hub.see(pull).conflict for _ in range(2)] == ["unknown", "no"]
    pull.check("tests", "FAILURE")
    hub.repo.bare.commit("main", {"README.md": "theirs\n"})
    hub.repo.bare.commit("work", {"more.md": "more\n"})
    first, second = hub.see(pull), hub.see(pull)
    assert (first.conflict, second.conflict) == ("unknown", "yes")
    assert (second.head, second.checks) == (hub.repo.bare.branches()["work"], ())


@pytest.mark.parametrize(("method", "parents"), [("merge", 2), ("squash", 1), ("rebase", 1)])
def test_a_merge_is_seen_with_its_commit_though_the_branch_is_gone(hub, method, parents):
    pull, bare = hub.pull(), hub.repo.bare
    pull.merge(method, delete_branch=True)
    seen = hub.see(pull)
    assert (seen.state, {"main": seen.merge_commit}) == ("merged", bare.branches())
    assert len(bare.git("log", "-1", "--format=%P", "main").split()) == parents
    assert bare.git("show", "main:work.md") == "work"
    assert bare.contains("main", seen.head) == (method == "merge")


def test_one_that_cannot_be_read_hides_no_other(hub):
    hub.pull().close()
    closed, missing = hub.look_at(1, 2)
    assert (closed.state, closed.merge_commit) == ("closed", None)
    assert "Could not resolve to a PullRequest" in missing
    assert "has no access" in hub.look_at(1, remote=f"{hub.site.url}/acme/private")[0]
    assert hub.look_at(1, remote="git@other.example:a/b") == ["its remote is not on this GitHub"]


def test_only_the_latest_attempt_of_each_check_counts(hub):
    pull = hub.pull()
    pull.check("tests", "FAILURE")
    pull.status("ci/legacy", "ERROR", "no disk", "https://ci.example/1")
    first_ids = {check.id for check in hub.see(pull).checks}
    pull.check("tests", None)
    pull.status("ci/legacy", "FAILURE")
    pull.check("lint", "TIMED_OUT", event="push")
    pull.check("lint", "SUCCESS")
    pull.check("deploy", "ACTION_REQUIRED", workflow=None)
    pull.check("docs", "CANCELLED")
    seen = hub.see(pull).checks
    assert {check.name: check.state for check in seen} == {
        "tests": "pending",
        "CI / lint (push)": "failed",
        "CI / lint (pull_request)": "passed",
        "deploy": "pending",
        "docs": "cancelled",
        "ci/legacy": "failed",
    }
    assert not first_ids & {check.id for check in seen}
    assert hub.see(pull).checks == seen


def test_a_job_is_not_hidden_by_a_namesake_that_ran_beside_it(hub):
    pull = hub.pull()
    first, second = pull.check("tests", None), pull.check("tests", "SUCCESS")
    assert [check.state for check in hub.see(pull).checks] == ["pending", "passed"]
    first.at = second.at = "2020-01-01T00:00:00Z"
    first.conclusion, first.ended_at = "FAILURE", "2020-01-01T00:05:00Z"
    assert [check.state for check in hub.see(pull).checks] == ["failed", "passed"]
    pull.check("tests", "SUCCESS")
    assert [check.state for check in hub.see(pull).checks] == ["passed"]


def test_checks_that_the_token_may_not_read_are_not_taken_for_none(hub):
    pull = hub.pull()
    pull.check("tests", "FAILURE")
    hub.site.quirks.add("a scoped token")
    assert "may not read checks" in hub.see(pull)
    pull.merge()
    assert hub.see(pull).state == "merged"


@pytest.mark.parametrize("hub", [False, True], ids=["github.com", "enterprise"], indirect=True)
def test_the_end_of_a_log_comes_from_another_host_that_never_sees_the_token(hub, monkeypatch):
    monkeypatch.setattr(checks, "MAX_LOG_BYTES", 100)
    pull = hub.pull()
    pull.check("tests", "FAILURE", "noise\n" * 1000 + "Fehler: 1 ≠ 2")
    assert hub.log(pull) == "noise\nFehler: 1 ≠ 2\n"
    [request] = hub.site.log_requests
    assert "authorization" not in request.headers


def test_a_check_with_no_log_gives_its_report(hub):
    pull = hub.pull()
    pull.check("expired", "FAILURE", None).annotations.append(("a.py", 3, "undefined name"))
    assert hub.log(pull) == "a.py:3: failure: undefined name"
    pull.check("of an app", "FAILURE", "Coverage fell.", workflow=None).title = "78%"
    assert hub.log(pull) == "78%\nCoverage fell."
    pull.status("ci/legacy", "FAILURE")
    assert hub.log(pull) == ""


def test_reviews_come_with_their_comments_and_say_whether_they_still_stand(hub):
    pull = hub.pull()
    pull.review("CHANGES_REQUESTED", "Nearly.", [("a.py", 3, "Rename."), ("b.py", 9, "Why?")])
    settled, moved = pull.threads
    settled.resolved = moved.outdated = True
    pull.reply(moved, "Because.", author="me")
    pull.review("APPROVED")
    pull.review("CHANGES_REQUESTED", author="reader").state = "DISMISSED"
    pull.review("PENDING", "A draft", [("a.py", 1, "Not sent yet")], author="me")
    seen = hub.see(pull)
    assert [(it.author, it.verdict, it.superseded) for it in seen.reviews] == [
        ("reviewer", "changes-requested", True),
        ("me", "commented", False),
        ("reviewer", "approved", False),
        ("reader", "dismissed", False),
    ]
    comments = [*seen.comments, *(it for review in seen.reviews for it in review.comments)]
    assert [(it.file, it.line, it.body, it.resolved, it.outdated) for it in comments] == [
        ("a.py", 3, "Rename.", True, False),
        ("b.py", 9, "Why?", False, True),
        ("b.py", 9, "Because.", False, True),
    ]
    assert comments[0].thread != comments[1].thread == comments[2].thread


def test_only_write_access_counts_as_write_access(hub):
    pull = hub.pull()
    hub.repo.roles |= {"triager": "TRIAGE", "maintainer": "MAINTAIN"}
    expected = {"reviewer": True, "maintainer": True, "reviewer[bot]": None}
    expected |= dict.fromkeys(["reader", "triager", "stranger", None], False)
    for author in expected:
        pull.comment("Do this.", author=author)
    seen = hub.see(pull).comments
    assert {it.author: it.can_write for it in seen} == expected
    assert [it.author for it in seen if it.bot] == ["reviewer[bot]"]


def test_where_github_will_not_say_who_can_write_only_reviewers_are_known(hub):
    pull = hub.pull()
    hub.repo.roles |= {"me": "READ", "maintainer": "MAINTAIN"}
    pull.review("COMMENTED", "Hm.")
    pull.comment("One")
    pull.comment("Two", author="maintainer")
    assert [it.can_write for it in hub.see(pull).comments] == [True, None]


def test_every_list_is_read_to_its_end_or_not_at_all(hub, monkeypatch):
    pull = hub.pull()
    for n in range(5):
        pull.check(f"job {n}", "SUCCESS")
        pull.review("COMMENTED", comments=[("a.py", n + 1, "Look.")])
        pull.comment(f"Comment {n}")
    for n in range(4):
        pull.reply(pull.threads[-1], f"Reply {n}")
    hub.see(pull)
    whole = hub.see(pull)
    assert (len(whole.checks), len(whole.reviews), len(whole.comments)) == (5, 9, 5)
    hub.site.page_limit = 2
    assert hub.see(pull) == whole
    monkeypatch.setattr(pages, "_MOST_PAGES", 3)
    assert "more than 3 pages" in hub.see(pull)


def test_a_real_push_with_the_password_moves_the_head(hub, tmp_path):
    pull, git, clone = hub.pull(), hub.repo.bare.git, tmp_path / "clone"
    with pytest.raises(RuntimeError, match="Authentication failed"):
        git("clone", hub.remote.replace("//", "//me:wrong@"), str(clone))
    git("clone", "--branch=work", hub.remote.replace("//", f"//me:{PASSWORD}@"), str(clone))
    (clone / "large").write_bytes(random.Random(0).randbytes(1_500_000))  # git sends it in chunks
    for command in ("add large", "commit -m Large", "push"):
        git(*command.split(), cwd=clone)
    assert hub.see(pull).head == git("rev-parse", "HEAD", cwd=clone)
