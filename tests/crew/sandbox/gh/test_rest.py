import posixpath
from contextlib import suppress
from types import SimpleNamespace
from urllib.parse import quote, unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.gh import github, mark, rest
from groundcrew.sandbox.gh.scope import Refused, Scope
from groundcrew.sandbox.gh.site import TaskRepo

from .stand_in import BRANCH, CLONE_TOKEN, DIFF, STORAGE, TOKEN

OWN = "/repos/acme/alpha"
MARKED = f"Hello.\n\n{mark.MARK}"


@pytest.mark.parametrize(
    "target",
    [
        "/",
        "/user",
        OWN,
        "/repos/ACME/alpha/pulls/7/comments?per_page=100",
        "/repos/me/alpha/branches/crew%2Ftask",
        "/repos/else/library/contents/a%20b.md",
        "/repositories/100/issues?page=2",
        "/repos/acme/old-alpha/pulls",
        "/search/issues?q=" + quote('( "or not" a ) label:"b c" author:@me repo:acme/alpha'),
    ],
)
def test_the_tasks_repos_and_public_ones_can_be_read(gate, target):
    assert gate.ask("GET", target).status == 200


@pytest.mark.parametrize(
    "target",
    [
        "/repos/me/diary/contents/today",
        "/repos/me/missing",
        "/repositories/102/issues",
        "/user/repos",
        "/user/emails",
        "/gists",
        "/users/me%2Fgists",
        f"{OWN}/branches/main%2Fprotection",
        "/notifications",
        f"{OWN}/hooks",
        f"{OWN}/actions/variables",
        f"{OWN}/secret-scanning/alerts",
        f"{OWN}/issues/3/timeline",
        f"{OWN}/issues/404",
        f"{OWN}/contents/../../../me/diary",
        f"{OWN}/contents/%2e%2E%2f..%2f..%2fme/diary",
        f"{OWN}/contents/%252e%252e/x",
        f"{OWN}//pulls",
        "/graphql?query=%7Bviewer%7Blogin%7D%7D",
        "/search/repositories?q=repo:acme/alpha",
        "/search/code",
        "/search/code?q=repo:acme/alpha&q=password",
    ],
)
def test_nothing_else_can_be_read(gate, target):
    answer = gate.ask("GET", target)
    assert answer.status == 403
    assert gate.refusals[0].partition(": ")[2] in answer.text
    assert not any("diary" in seen.path for seen in gate.github.seen)


@pytest.mark.parametrize(
    "text",
    [
        "password",
        "repo:me/diary",
        "repo:acme/alpha repo:me/diary",
        "repo:acme/alpha,me/diary",
        "repo:acme/alpha USER:me",
        "repo:acme/alpha @me",
        "repo:acme/alpha OR password",
        "(repo:acme/alpha )or(password)",
        "NOT repo:acme/alpha",
        "-repo:acme/alpha",
        "-( repo:acme/alpha )",
        '"a repo:acme/alpha b"',
        'a"b "c repo:acme/alpha d" e"',
    ],
)
def test_a_search_stays_in_repos_that_can_be_read(gate, text):
    assert gate.ask("GET", f"/search/issues?q={quote(text)}").status == 403


@pytest.mark.parametrize(
    ("change", "body", "sent"),
    [
        ("POST /pulls", {"title": "T", "head": "me:topic", "base": "main", "body": "B"}, None),
        ("PATCH /pulls/7", {"title": "New"}, None),
        ("PATCH /pulls/8", {"base": "release"}, None),
        ("DELETE /issues/7/labels/comments", None, {}),
        ("POST /pulls/7/requested_reviewers", {"reviewers": ["you"]}, None),
        ("POST /issues/7/comments", {"body": "Hello."}, {"body": MARKED}),
        ("POST /pulls/7/comments/1/replies", {"body": MARKED}, {"body": MARKED}),
        ("PATCH /issues/comments/2", {"body": "Hello."}, {"body": MARKED}),
        (
            "POST /pulls/7/reviews",
            {"event": "COMMENT", "comments": [{"path": "a", "body": "Hello."}]},
            {"event": "COMMENT", "body": mark.MARK, "comments": [{"path": "a", "body": MARKED}]},
        ),
    ],
)
def test_a_pull_request_can_be_opened_edited_and_commented_on(gate, change, body, sent):
    method, path = change.split()
    assert gate.ask(method, OWN + path, body).status == 200
    assert gate.github.changes == [(f"{method} {OWN}{path}", body if sent is None else sent)]


@pytest.mark.parametrize(
    ("change", "body"),
    [
        (f"PUT {OWN}/pulls/7/merge", {}),
        (f"POST {OWN}/merges", {"base": "main", "head": "topic"}),
        (f"PUT {OWN}/pulls/7/update-branch", {}),
        (f"PATCH {OWN}/pulls/7", {"state": "closed"}),
        (f"PATCH {OWN}/pulls/7?state=closed", {"title": "T"}),
        (f"PATCH {OWN}/pulls/7", "state=closed"),
        (f"PATCH {OWN}/pulls/7", {"base": "release"}),
        ("PATCH /repositories/100/pulls/7", {"base": "release"}),
        (f"PATCH {OWN}/pulls/8", {"base": "scratch"}),
        (f"POST {OWN}/pulls", {"head": "topic", "base": BRANCH}),
        (f"POST {OWN}/pulls", {"head": "topic", "base": "acme:refs/heads/scratch"}),
        (f"POST {OWN}/pulls", {"head": "topic", "base": ["scratch"]}),
        (f"DELETE {OWN}/issues/3/labels/bug", None),
        (f"POST {OWN}/pulls/7/reviews", {"event": "APPROVE"}),
        (f"POST {OWN}/pulls/7/reviews", {"event": "REQUEST_CHANGES", "body": "No."}),
        (f"POST {OWN}/pulls/7/reviews", {"body": "A draft."}),
        (f"POST {OWN}/issues/3/comments", {"body": "On an issue."}),
        (f"POST {OWN}/issues/7/comments", {"body": ["a list"]}),
        (f"PATCH {OWN}/issues/comments/1", {"body": "Not what the reviewer said."}),
        (f"DELETE {OWN}/issues/comments/2", {}),
        (f"DELETE {OWN}", {}),
        (f"PATCH {OWN}", {"private": False}),
        (f"PATCH {OWN}/git/refs/heads/main", {"force": True}),
        (f"POST {OWN}/statuses/abc", {"state": "success"}),
        (f"POST {OWN}/actions/workflows/2/dispatches", {"ref": "main"}),
        ("POST /repos/else/library/pulls", {"title": "T"}),
        ("POST /repos/me/diary/issues/7/comments", {"body": "Hello."}),
        ("POST /gists", {"files": {}}),
    ],
)
def test_no_other_change_reaches_github(gate, change, body):
    assert gate.ask(*change.split(), body).status == 403
    assert len(gate.refusals) == 1
    assert not gate.github.changes


def test_a_remote_may_have_the_name_from_before_its_repo_was_renamed(gate):
    gate.repos = [TaskRepo("github.com", "acme/old-alpha", {"scratch"})]
    assert gate.ask("POST", f"{OWN}/pulls", {"base": "scratch"}).status == 403
    gate.ask("POST", "/repos/acme/old-alpha/issues/7/comments", {"body": "Hello."})
    gate.ask("PATCH", f"{OWN}/pulls/7", {"title": "T"})
    assert [body for _, body in gate.github.changes] == [{"body": MARKED}, {"title": "T"}]


@pytest.mark.parametrize("host", ["other.test", "unused.test", "uploads.github.com", "github.com"])
def test_the_token_goes_only_to_a_github_host_that_has_one_of_the_remotes(gate, host):
    assert gate.ask("GET", "/api/v3/user", host=host).status == 403
    assert not gate.github.seen


def test_a_host_that_the_sandbox_does_not_allow_is_not_reached(gate):
    gate.is_allowed = False
    assert "does not allow api.github.com" in gate.ask("GET", "/user").text
    assert not gate.github.seen


def test_a_download_is_fetched_without_the_token_and_its_address_stays_outside(gate):
    answer = gate.ask("GET", f"{OWN}/actions/runs/5/logs", Authorization="token placeholder")
    assert (answer.status, answer.getheader("Location")) == (200, None)
    assert "expected 2, got 3" in answer.text
    logins = [(seen.host, seen.headers.get("Authorization")) for seen in gate.github.seen]
    assert logins == [("api.github.com", f"token {TOKEN}"), (STORAGE, None)]


def test_a_redirect_to_plain_http_is_not_followed(gate):
    assert gate.ask("GET", f"{OWN}/zipball").status == 502
    assert len(gate.github.seen) == 1


@pytest.mark.parametrize("path", ["", "/readme"])
def test_no_answer_hands_a_credential_in(gate, path):
    answer = gate.ask("GET", OWN + path)
    assert answer.text in (
        '{"login": "me", "temp_clone_token": ""}',
        '{"name": "README.md", "download_url": "https://x/y"}',
    )
    assert CLONE_TOKEN not in str(answer.headers)


def test_a_diff_comes_as_it_is(gate):
    assert gate.ask("GET", f"{OWN}/pulls/7", Accept="application/vnd.github.diff").text == DIFF


def test_no_header_can_change_what_a_request_means(gate):
    gate.ask("POST", f"{OWN}/pulls", {}, **{"X-HTTP-Method-Override": "DELETE", "Accept": "a/b"})
    (seen,) = gate.github.seen
    assert seen.headers["accept"] == "a/b"
    assert "DELETE" not in seen.headers.values()


def test_a_body_may_come_in_chunks(gate):
    gate.ask("PATCH", f"{OWN}/pulls/7", iter([b'{"title"', b': "T"}']))
    assert gate.github.changes == [(f"PATCH {OWN}/pulls/7", {"title": "T"})]


def test_a_request_that_is_too_big_or_too_deep_gets_a_plain_answer(gate, monkeypatch):
    deep = '{"event": "COMMENT", "comments": ' + '{"comments": ' * 3000 + "[]" + "}" * 3001
    assert gate.ask("POST", f"{OWN}/pulls/7/reviews", deep).status in (403, 502)
    monkeypatch.setattr("groundcrew.sandbox.gh.gate.MAX_REQUEST_BYTES", 10)
    assert "passes the limit" in gate.ask("PATCH", f"{OWN}/pulls/7", {"title": "Too long"}).text
    assert not gate.github.changes


@pytest.mark.parametrize("host", ["localhost:8443", "127.0.0.2", "a@b.test"])
def test_no_redirect_can_lead_to_this_machine(host, monkeypatch):
    monkeypatch.delattr(github, "outbound")  # so that nothing could be reached if this failed
    with pytest.raises(CrewError, match="not a host"):
        github._connect(host)


def test_an_answer_past_the_limit_is_an_error(gate, monkeypatch):
    monkeypatch.setattr(github, "MAX_ANSWER_BYTES", 10)
    assert "passes the limit" in gate.ask("GET", OWN).text


def test_a_login_that_github_refuses_is_not_called_a_refusal_of_crews(gate, monkeypatch):
    monkeypatch.setattr(github.GitHub, "_ask_gh", lambda _: "expired")
    assert "401 Bad credentials" in gate.ask("GET", "/repos/else/library").text
    assert not gate.refusals


PIECES = [
    "/",
    "/",
    "..",
    ".",
    "%2e",
    "%2F",
    "%25",
    "2e",
    "\\",
    ";",
    "?",
    "#",
    "contents",
    "me",
    "x",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_however_a_server_decodes_an_allowed_path_it_is_in_the_repo(tail):
    own = [TaskRepo("github.com", "acme/alpha")]
    scope = Scope(own, SimpleNamespace(repo=lambda _: None), has_public_repos=True)
    with suppress(Refused):
        sent, _ = rest.check("GET", f"{OWN}/contents/{tail}", b"", scope)
        path = sent.partition("?")[0]
        for reading in (path, unquote(path), unquote(unquote(path))):
            assert posixpath.normpath(reading.replace("\\", "/")).startswith(f"{OWN}/contents")


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.sampled_from([mark.MARK, "> ", "\n", "\r\n", " ", "text"])).map("".join))
def test_a_comment_is_marked_once_and_a_quoted_mark_is_none(body):
    assert mark.is_marked(mark.marked(body))
    assert mark.marked(mark.marked(body)) == mark.marked(body)
    assert not mark.is_marked(f"{body}\n> {mark.MARK}")
