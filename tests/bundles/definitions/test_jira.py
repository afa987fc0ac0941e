import json
import subprocess
from pathlib import Path

import pytest
from crewspec.fakes.trackers.jira import GATEWAY_PATH
from jsonschema import Draft4Validator

pytestmark = pytest.mark.parametrize("site", ["jira"], indirect=True)


def check(definitions, exchanges):
    pairs = [{"request": vars(request), "answer": reply.body} for request, reply in exchanges]
    argv = ["node", Path(__file__).with_name("jira.mjs"), definitions]
    return subprocess.run(argv, input=json.dumps(pairs), capture_output=True, text=True)


def test_every_request_is_one_that_jira_js_would_send(definitions, exchanges):
    done = check(definitions, exchanges)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [
        "addComment",
        "bulkFetchIssues",
        "deleteComment",
        "doTransition",
        "getComments",
        "getCurrentUser",
        "getIssue",
        "getTransitions",
        "searchAndReconsileIssuesUsingJqlPost",
        "searchPriorities",
    ]


def test_the_check_can_fail(definitions, exchanges):
    request, reply = next(pair for pair in exchanges if pair[0].path.endswith("/search/jql"))
    request.body["startAt"] = 0
    assert "startAt" in check(definitions, [(request, reply)]).stderr


def test_comments_are_valid_documents(definitions, site, exchanges):
    schema = json.loads((definitions / "document/dist/json-schema/v1/full.json").read_bytes())
    posted = [*site.issues[1].comments, *site.issues[2].comments]
    documents = [it.body for it in posted if isinstance(it.body, dict)]
    assert len(documents) == 5
    for document in documents:
        Draft4Validator(schema).validate(document)


def test_the_gateway_is_asked_the_same_and_for_the_sites_address(
    definitions, site, bundle, monkeypatch
):
    site.add()
    monkeypatch.setenv("JIRA_BASE_URL", site.url + GATEWAY_PATH)
    bundle.tasks()
    for request, _ in site.exchanges:
        request.path = request.path.removeprefix(GATEWAY_PATH)
    done = check(definitions, site.exchanges)
    assert "getServerInfo" in done.stdout, done.stderr
