"""What is particular to each tracker."""

import io
import json

import pytest
from crewspec.fakes.trackers import jira
from crewspec.fakes.trackers.base import Reply

from groundcrew.bundles.github.source import parse_repos
from groundcrew.bundles.jira.source import split_jql
from groundcrew.bundles.kit.protocol import Gone, Rejected, SourceError, serve


def on(*kinds):
    return pytest.mark.parametrize("site", kinds, indirect=True)


@on("linear", "jira")
def test_state_names_and_the_label_prefix_are_settings(site, bundle, monkeypatch):
    site.states += ["Doing", "Stuck"]
    settings = {"IN_PROGRESS_STATE": "doing", "FAILED_STATE": "Stuck", "AGENT_LABEL_PREFIX": "ai/"}
    for name, value in settings.items():
        monkeypatch.setenv(f"{site.kind.upper()}_{name}", value)
    issue = site.add(labels=["ai/codex"])
    assert bundle.tasks()[1]["agent"] == "codex"
    bundle.claim(1)
    assert issue.state == "Doing"
    bundle.complete(1, "failed")
    assert issue.state == "Stuck"


@on("linear", "jira")
def test_failing_into_a_ready_state_does_not_start_a_loop(site, bundle, monkeypatch):
    monkeypatch.setenv(f"{site.kind.upper()}_FAILED_STATE", "Todo")
    issue = site.add()
    site.add()
    bundle.claim(1)
    bundle.complete(1, "failed")
    assert (issue.state, bundle.ready()) == ("Todo", [2])


@on("linear", "jira")
def test_a_key_may_be_in_lower_case(site, bundle):
    site.add()
    assert bundle.source().get_task("eng-1")["id"] == "ENG-1"


@pytest.mark.parametrize(
    ("event", "result"),
    [({"type": "completed", "outcome": "failed"}, "ok"), ({"type": "claimed"}, "rejected")],
)
def test_a_deleted_issue_ends_the_retries(site, bundle, monkeypatch, capsys, event, result):
    site.add()
    site.add()
    del site.issues[1]
    request = json.dumps({"id": site.task_id(1), "event": event}).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(request)))
    serve("update", bundle.source)
    assert json.loads(capsys.readouterr().out)["data"]["result"] == result


@on("github")
@pytest.mark.parametrize(
    ("quirk", "cause"), [("a retired API version", "retired"), ("issues turned off", "disabled")]
)
def test_not_every_410_is_a_deleted_issue(site, bundle, quirk, cause):
    site.add()
    site.quirks.add(quirk)
    with pytest.raises(SourceError, match=cause) as failure:
        bundle.complete(1)
    assert not isinstance(failure.value, Gone)


@on("jira")
def test_a_scoped_token_fails_at_the_site_only_once(site, bundle):
    site.add()
    site.quirks.add("a scoped token")
    bundle.claim(1)
    bundle.complete(1)
    paths = [request.path for request, _ in site.exchanges]
    assert paths.count("/rest/api/3/myself") == 1
    assert site.issues[1].state == "In Review"


@on("jira")
def test_links_lead_to_the_site_when_the_gateway_is_given_as_its_address(site, bundle, monkeypatch):
    site.add()
    monkeypatch.setenv("JIRA_BASE_URL", site.url + jira.GATEWAY_PATH)
    assert bundle.get(1)["description"] == f"{site.url}/browse/ENG-1"


@on("github")
@pytest.mark.parametrize(("state", "final"), [("Done", True), ("In Progress", False)])
def test_a_refused_comment_is_retried_while_the_issue_is_open(
    site, bundle, monkeypatch, state, final
):
    site.add(state=state)
    answer, locked = site.answer, Reply({"message": "issue is locked"}, 403)
    monkeypatch.setattr(site, "answer", lambda r: locked if r.method == "POST" else answer(r))
    with pytest.raises(SourceError, match="locked") as failure:
        bundle.complete(1)
    assert isinstance(failure.value, Gone) is final


@on("linear")
def test_linear_parents_and_backlog_issues_wait(site, bundle):
    site.add(extra={"children": {"nodes": [{"id": "child"}]}})
    site.add(state="Backlog")
    assert [task["blockedReason"] for task in bundle.tasks().values()] == ["it has sub-issues"]


@on("linear")
@pytest.mark.parametrize(
    "end",
    [
        {"state": {"name": "Canceled", "type": "canceled"}},
        {"state": {"name": "Duplicate", "type": "duplicate"}},
        {"trashed": True},
    ],
)
def test_linear_issues_end_under_their_first_name_even_if_archived(site, bundle, end):
    issue = site.add()
    bundle.claim(1)
    issue.extra = {"identifier": "OPS-7", "archivedAt": "2026-01-01T00:00:00.000Z", **end}
    assert bundle.source().list_tasks() == [{"id": "ENG-1", "title": "A task", "terminal": True}]


@on("jira")
def test_the_users_jql_decides_what_is_ready(site, bundle, monkeypatch):
    monkeypatch.setenv("JIRA_JQL", "assignee = pat ORDER BY Rank")
    site.add()
    site.add(assignee="pat", state="Groomed")
    taken = site.add(assignee="pat")
    assert bundle.ready() == [2, 3]
    bundle.claim(2)
    taken.assignee = "sam"
    with pytest.raises(Rejected, match="sam"):
        bundle.claim(3)
    assert bundle.ready() == []


@on("jira")
@pytest.mark.parametrize("back", ["Groomed", "Todo"])
def test_moving_on_within_the_users_jql_is_not_moving_back(site, bundle, monkeypatch, back):
    monkeypatch.setenv("JIRA_JQL", "assignee = currentUser()")
    issue = site.add(state="Groomed")
    bundle.claim(1)
    bundle.complete(1)
    issue.state = "QA"
    assert bundle.ready() == []
    bundle.claim(1, run="r_follow_up")
    bundle.complete(1, run="r_follow_up")
    issue.state = back
    assert bundle.ready() == [1]


@on("jira")
def test_bad_jql_and_bad_keys_are_explained(site, bundle, monkeypatch):
    site.add()
    monkeypatch.setenv("JIRA_JQL", "nonsense")
    with pytest.raises(SourceError, match="Error in the JQL"):
        bundle.tasks()
    with pytest.raises(SourceError, match="not a Jira key"):
        bundle.source().get_task("../myself")


@on("jira")
def test_a_jira_issue_that_blocks_others_is_not_blocked(site, bundle):
    other = {"id": "1", "key": "ENG-9", "fields": {"status": {"name": "Todo"}}}
    links = [
        {"type": {"name": "Blocks", "inward": "is blocked by"}, "outwardIssue": other},
        {"type": {"name": "Relates", "inward": "relates to"}, "inwardIssue": other},
    ]
    site.add(extra={"issuelinks": links})
    assert bundle.ready() == [1]


@on("jira")
def test_a_transition_lost_to_someone_else_rejects_the_claim(site, bundle, monkeypatch):
    issue, answer = site.add(), site.answer

    def overtaken(request):
        if request.path.endswith("/transitions"):
            issue.state, site.states = "In Progress", ["Done"]
        return answer(request)

    monkeypatch.setattr(site, "answer", overtaken)
    with pytest.raises(Rejected, match="just moved"):
        bundle.claim(1)
    with pytest.raises(Rejected, match="already"):
        bundle.claim(1)


def test_order_by_is_split_off_outside_quotes():
    assert split_jql('text ~ "order by" order by Rank') == ('text ~ "order by"', "Rank")


@on("github")
def test_a_pull_request_is_never_a_task(site, bundle):
    site.add(extra={"pull_request": {"url": None}})
    assert bundle.tasks() == {}
    with pytest.raises(SourceError, match="pull request"):
        bundle.claim(1)


@on("github")
@pytest.mark.parametrize("name", ["1", "#1", "alpha#1", "ACME/Alpha#1"])
def test_a_github_issue_has_short_names_and_its_own_repo(site, bundle, name):
    site.add()
    task = bundle.source().get_task(name)
    assert (task["id"], task["repos"]) == ("acme/alpha#1", ["alpha"])


@on("github")
def test_github_labels_are_settings(site, bundle, monkeypatch):
    monkeypatch.setenv("GITHUB_PRIORITY_LABELS", "prio: now|asap, soon")
    monkeypatch.setenv("GITHUB_IN_PROGRESS_LABEL", "status/doing it")
    issue = site.add(labels=["agent-a", "Prio/Now"])
    assert bundle.tasks()[1]["priority"] == 2
    bundle.claim(1)
    assert "status/doing it" in issue.labels
    bundle.complete(1)
    assert issue.labels == ["agent-a", "Prio/Now"]


@on("github")
def test_blockers_are_looked_up_where_there_is_no_summary(site, bundle):
    site.add(labels=[])
    site.add(blockers=[1], extra={"issue_dependencies_summary": None})
    assert bundle.tasks()[2]["blocked"]


@on("github")
def test_a_closed_github_issue_is_fetched_only_once(site, bundle):
    issue = site.add()
    bundle.claim(1)
    issue.state = "Done"
    bundle.tasks()
    site.exchanges.clear()
    assert bundle.tasks()[1]["terminal"]
    assert [request.path for request, _ in site.exchanges] == ["/user", "/repos/acme/alpha/issues"]


@on("github")
def test_a_renamed_repo_is_followed_and_an_unknown_one_named(site, bundle, monkeypatch):
    site.add()
    monkeypatch.setenv("GITHUB_REPOS", "acme/old-name")
    assert bundle.tasks()[1]["id"] == "acme/old-name#1"
    monkeypatch.setenv("GITHUB_REPOS", "acme/nope")
    with pytest.raises(SourceError, match="cannot read acme/nope; check GITHUB_REPOS"):
        bundle.tasks()


@on("github")
def test_issues_of_repos_with_one_slug_are_kept_apart(site, bundle, monkeypatch):
    site.add()
    monkeypatch.setenv("GITHUB_REPOS", "acme/alpha,acme/alpha-")
    task_id = bundle.source().get_task("acme/alpha#1")["id"]
    assert task_id.startswith("acme/alpha#1~")
    bundle.source().claim(task_id, "r_1")
    assert site.issues[1].state == "In Progress"


def test_github_repos_name_their_clones():
    text = "a/api, b/api https://github.com/a/web.git,a/docs=work/docs"
    assert parse_repos(text) == {
        "a/api": "a/api",
        "b/api": "b/api",
        "a/web": "web",
        "a/docs": "work/docs",
    }
    with pytest.raises(SourceError, match="owner/name"):
        parse_repos("api")


@on("github")
def test_after_takes_a_github_issues_number(site, bundle):
    site.add(description="After: #7")
    assert bundle.tasks()[1]["after"] == ["acme/alpha#7"]
