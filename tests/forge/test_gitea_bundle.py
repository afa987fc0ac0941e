"""The Gitea bundle's programs, against the real Gitea."""

import base64
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from crewspec.world.polling import Expect

import groundcrew

from .gitea_server import ADMIN, GiteaServer
from .gitea_site import PATH, SCOPES, WORKFLOW, GiteaSite

BUNDLE = Path(groundcrew.__file__).parent / "bundles" / "forges" / "gitea"
# Short pages, and no check for conflicts until someone looks, as for an idle pull request.
AWKWARD = """\
[api]
MAX_RESPONSE_ITEMS = 3
[repository.pull-request]
DELAY_CHECK_FOR_INACTIVE_DAYS = 0
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with GiteaServer(tmp_path_factory.mktemp("gitea") / "site", AWKWARD) as server:
        site = GiteaSite(server)
        commit(site, "app.txt", "one\ntwo\n")
        yield site


def commit(site, file, text, **branches):
    content = base64.b64encode(text.encode()).decode()
    made = site.call("me", "POST", f"{PATH}/contents/{file}", content=content, **branches)
    return made["commit"]["sha"]


class Bundle:
    def __init__(self, site, scratch):
        self.site, self.token, self.scratch = site, site.token, scratch

    def answer(self, command, **request):
        settings = {"GITEA_TOKEN": self.token, "GROUNDCREW_FORGE_SCRATCH": self.scratch}
        done = subprocess.run(
            [sys.executable, BUNDLE / command],
            input=json.dumps(request),
            env={"PATH": os.environ["PATH"], **self.site.settings, **settings},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def __call__(self, command, **request):
        answer = self.answer(command, remote=self.site.remote, **request)
        assert answer["ok"], answer
        return answer["data"]

    def all(self, *numbers):
        wanted = [{"remote": self.site.remote, "number": number} for number in numbers]
        return self("list", pullRequests=wanted)["pullRequests"]

    def see(self, pull):
        return self.all(pull.number)[0]

    def become(self, name, *scopes):
        self.token = self.site.server.new_token(name, *(scopes or SCOPES))
        self.scratch = self.scratch / name
        self.scratch.mkdir()


@pytest.fixture
def bundle(site, tmp_path):
    return Bundle(site, tmp_path)


@pytest.fixture
def branch(request):
    return f"crew/{request.node.name}"


@pytest.fixture
def pull(site, branch, request):
    commit(site, f"{request.node.name}.txt", "a\nb\nc\n", new_branch=branch)
    return site.open(branch)


def test_open_finds_before_it_makes(site, bundle, branch):
    commit(site, "parent.txt", "a", new_branch="parent")
    head = commit(site, "child.txt", "a", branch="parent", new_branch=branch)
    proposal = {"branch": branch, "commit": head, "title": "Café " * 80}
    first = bundle("open", **proposal, base="parent")
    assert first.pop("created")
    for newer in range(4):  # so that it is no longer on the first page
        commit(site, "newer.txt", "a", new_branch=f"newer-{newer}")
        site.open(f"newer-{newer}")

    assert bundle("open", **proposal, base="main") == first
    assert bundle.all(first["number"])[0]["base"] == "parent"
    assert bundle("open", **proposal, base="main", retarget=True) == first
    assert bundle.all(first["number"])[0]["base"] == "main"

    site.call("me", "PATCH", f"{PATH}/pulls/{first['number']}", state="closed")
    assert bundle("open", **proposal, base="main") == first
    proposal["commit"] = commit(site, "more.txt", "a", branch=branch)
    assert bundle("open", **proposal, base="main")["created"]


def test_one_that_is_missing_does_not_hide_the_others(bundle, pull):
    missing, found = sorted(bundle.all(pull.number, 999), key=lambda it: -it["number"])
    assert "404" in missing["error"]
    assert (found["state"], found["head"], found["url"]) == ("open", pull.head, pull.url)


def test_a_merge_is_seen_after_its_branch_is_gone(site, bundle, pull):
    site.merge(pull, "squash")
    site.call("me", "DELETE", f"{PATH}/branches/{pull.branch}")
    seen, main = bundle.see(pull), site.call("me", "GET", f"{PATH}/branches/main")["commit"]["id"]
    assert (seen["state"], seen["head"], seen["mergeCommit"]) == ("merged", pull.head, main)


def test_reviews(site, bundle, pull, request):
    file = f"{request.node.name}.txt"
    site.call("me", "POST", f"{PATH}/pulls/{pull.number}/reviews", body="a draft")
    site.review(pull, "reviewer", "requests changes", "first", [(file, 2, "why b?")])
    site.review(pull, "stranger", "requests changes", "from outside")
    site.review(pull, "reviewer", "comments", "by the way")
    last = site.review(pull, "reviewer", "requests changes", "second")

    def told():
        keys = ("body", "verdict", "canWrite", "superseded")
        return [tuple(map(review.get, keys)) for review in bundle.see(pull)["reviews"]]

    assert told() == [
        ("first", "changes-requested", True, True),
        ("from outside", "changes-requested", False, None),
        ("by the way", "commented", True, None),
        ("second", "changes-requested", True, None),
    ]
    [on_line] = bundle.see(pull)["reviews"][0]["comments"]
    assert (on_line["file"], on_line["line"], on_line["body"]) == (file, 2, "why b?")
    path = f"{PATH}/pulls/{pull.number}/reviews/{last['id']}/dismissals"
    site.call("me", "POST", path, message="no")
    assert told()[-1] == ("second", "dismissed", True, None)


def test_an_approval_that_a_request_for_changes_replaces_stays_the_older(site, bundle, pull):
    site.review(pull, "reviewer", "approves", "fine")
    time.sleep(1)  # Gitea's times are in whole seconds
    site.review(pull, "reviewer", "requests changes", "on second thoughts")
    approval, request = bundle.see(pull)["reviews"]
    assert approval["at"] < request["at"]


def test_a_reply_is_its_authors_and_is_resolved_with_its_thread(site, bundle, pull, request):
    file = f"{request.node.name}.txt"
    lines = [(file, 1, "why a?"), (file, 2, "why b?")]
    review = site.review(pull, "reviewer", "requests changes", "Two things", lines)
    before = site.call("me", "GET", f"{PATH}/pulls/{pull.number}")["updated_at"]
    time.sleep(1)  # Gitea's times are in whole seconds
    place = {"origin": "timeline", "side": "proposed", "path": file, "line": 1}
    reply = {"reply": review["id"], "single_review": "true", "content": "me too", **place}
    site.server.submit(
        "stranger", f"/acme/alpha/pulls/{pull.number}/files/reviews/comments", **reply
    )
    assert site.call("me", "GET", f"{PATH}/pulls/{pull.number}")["updated_at"] > before

    first = bundle.see(pull)["reviews"][0]["comments"][0]["id"].removeprefix("comment-")
    resolve = {"origin": "timeline", "action": "Resolve", "comment_id": first}
    site.server.submit("reviewer", "/acme/alpha/issues/resolve_conversation", **resolve)
    [seen] = bundle.see(pull)["reviews"]
    assert [(it["body"], it["canWrite"], it.get("resolved")) for it in seen["comments"]] == [
        ("why a?", True, True),
        ("why b?", True, None),
        ("me too", False, True),
    ]


def test_an_edit_is_seen_though_it_moves_no_time(site, bundle, pull):
    comment = site.comment(pull, "reviewer", "tpyo")
    [file] = Expect(20).eventually(
        "the comments to be taken as whole",
        lambda: bundle.see(pull) and list(bundle.scratch.glob("*/*.json")),
        lambda files: json.loads(files[0].read_text())["stamp"],
    )
    site.call("reviewer", "PATCH", f"{PATH}/issues/comments/{comment['id']}", body="typo")
    assert bundle.see(pull)["comments"][0]["body"] == "typo"
    file.write_bytes(b"\xff{")
    assert bundle.see(pull)["comments"][0]["body"] == "typo"


def test_who_can_write(site, bundle, pull):
    def join(team, mode, *people, **units):
        units = {"repo.code": mode, "repo.pulls": mode, **units}
        new = {"name": team, "permission": mode, "units_map": units}
        made = site.call("me", "POST", "/orgs/acme/teams", **new, includes_all_repositories=True)
        for name in people:
            site.server.add_user(name)
            site.call("me", "PUT", f"/teams/{made['id']}/members/{name}")
            site.comment(pull, name, "hello")

    def as_seen_by(name):
        bundle.become(name)
        return {it["author"]: it.get("canWrite") for it in bundle.see(pull)["comments"]}

    site.comment(pull, "reviewer", "hello")
    site.comment(pull, "stranger", "hello")
    join("developers", "write", "developer", "colleague")
    writers = {"reviewer": True, "developer": True, "colleague": True, "stranger": False}
    assert as_seen_by("colleague") == writers

    join("readers", "read", "reader")
    join("triage", "read", "triager", **{"repo.issues": "write"})
    assert as_seen_by("me") == writers | {"reader": False, "triager": False}
    unknown = dict.fromkeys(("reviewer", "reader", "triager"))
    assert as_seen_by("developer") == writers | unknown


def test_who_can_write_to_the_repo_of_a_person(site, bundle):
    path = "/repos/reviewer/own"
    site.call("reviewer", "POST", "/user/repos", name="own", auto_init=True, default_branch="main")
    site.call("reviewer", "PUT", f"{path}/collaborators/me", permission="write")
    site.call("reviewer", "PUT", f"{path}/collaborators/stranger", permission="read")
    site.call("me", "POST", f"{path}/contents/a", content="YQ==", new_branch="work")
    site.call("me", "POST", f"{path}/pulls", head="work", base="main", title="Work")
    for name in ("reviewer", "stranger"):
        site.call(name, "POST", f"{path}/issues/1/comments", body="hello")
    wanted = [{"remote": "ssh://git@127.0.0.1:2222/reviewer/own.git", "number": 1}]
    [seen] = bundle("list", pullRequests=wanted)["pullRequests"]
    assert [comment["canWrite"] for comment in seen["comments"]] == [True, False]


def test_statuses(site, bundle, pull):
    states = {"pending": "pending", "success": "passed", "warning": "passed"}
    states |= {"failure": "failed", "error": "failed", "skipped": "skipped"}
    assert "checks" not in bundle.see(pull)
    for state in states:
        status = {"state": state, "context": state, "target_url": "https://ci.invalid/1"}
        site.call("me", "POST", f"{PATH}/statuses/{pull.head}", **status)
    checks = {check["name"]: check for check in bundle.see(pull)["checks"]}
    assert {name: check["state"] for name, check in checks.items()} == states
    assert bundle("log", number=pull.number, check=checks["failure"]["id"]) == {"text": ""}

    site.call("me", "POST", f"{PATH}/statuses/{pull.head}", state="failure", context="failure")
    again = {check["name"]: check["id"] for check in bundle.see(pull)["checks"]}
    assert [name for name in states if again[name] != checks[name]["id"]] == ["failure"]


def test_the_log_of_a_job(site, bundle, branch):
    commit(site, ".gitea/workflows/ci.yml", WORKFLOW, new_branch=branch)
    pull = site.open(branch)
    site.finish_check(pull, "lint", passed=True, log="all is well")
    site.finish_check(pull, "unit", passed=False, log=("x" * 999 + "\n") * 1200 + "it broke")
    [red] = [check for check in bundle.see(pull)["checks"] if check["state"] == "failed"]
    assert red["url"].startswith(f"{site.server.url}/acme/alpha/actions/runs/")

    def log():
        return bundle("log", number=pull.number, check=red["id"])["text"]

    assert log().endswith("\nit broke\n")
    assert 900_000 < len(log()) <= 1_000_000
    bundle.become("reviewer")
    assert log() == ""
    site.call(ADMIN, "PATCH", PATH, private=False)
    try:
        assert log().endswith("\nit broke\n")
    finally:
        site.call(ADMIN, "PATCH", PATH, private=True)


def test_only_a_real_conflict_is_called_one(site, bundle, pull, request):
    commit(site, "harmless.txt", "a", new_branch="harmless")
    harmless = site.open("harmless")
    commit(site, "draft.txt", "a", new_branch="draft")
    draft = site.call("me", "POST", f"{PATH}/pulls", head="draft", base="main", title="WIP: a")
    commit(site, f"{request.node.name}.txt", "other\n")

    def conflicts():
        seen = bundle.all(pull.number, harmless.number, draft["number"])
        first, *others = [it.get("conflict", "unknown") for it in seen]
        assert "yes" not in others
        return [first, *others]

    Expect(60).equal("the conflicts", conflicts, ["yes", "no", "unknown"])


def test_probe(site, bundle):
    gone = f"{site.server.url}/acme/gone.git"
    access = bundle("probe", remotes=[site.remote, gone])
    assert (access["account"], list(access["problems"])) == ("me", [gone])
    bundle.become("stranger")
    assert "cannot write" in bundle("probe", remotes=[site.remote])["problems"][site.remote]
    bundle.become("me", "write:repository", "read:user")
    assert "read:issue" in bundle("probe", remotes=[site.remote])["problems"][site.remote]
    bundle.token = "0" * 40
    assert "did not accept GITEA_TOKEN" in bundle.answer("probe", remotes=[])["error"]["message"]
