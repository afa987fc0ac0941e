"""People at work on the real Gitea."""

from functools import cached_property
from itertools import count, takewhile

from crewspec.world.polling import Expect

from .forge_site import REPO, Pull
from .gitea_server import ADMIN, Refusal, Runner

PATH = f"/repos/acme/{REPO}"
#: Those that docs/forges.md asks for.
SCOPES = ("write:repository", "read:issue", "read:user", "read:organization")
EVENTS = {"approves": "APPROVED", "requests changes": "REQUEST_CHANGES", "comments": "COMMENT"}
WORKFLOW = """\
name: ci
on: {push: {branches: ["crew/**"]}}
jobs:
  lint: {runs-on: host, steps: [{run: make lint}]}
  unit: {runs-on: host, steps: [{run: make test}]}
"""


class GiteaSite:
    kind, secret = "gitea", "GITEA_TOKEN"
    files = {".gitea/workflows/ci.yml": WORKFLOW}

    def __init__(self, server):
        self.server, self.call = server, server.call
        for name in ("me", "reviewer", "stranger"):
            server.add_user(name)
        self.call("me", "POST", "/orgs", username="acme")
        repo = {"name": REPO, "private": True, "default_branch": "main", "auto_init": True}
        self.call("me", "POST", "/orgs/acme/repos", **repo)
        for name, permission in (("reviewer", "write"), ("stranger", "read")):
            self.call(ADMIN, "PUT", f"{PATH}/collaborators/{name}", permission=permission)
        self.token = server.new_token("me", *SCOPES)
        self.settings = {"GITEA_URL": server.url}
        self.remote = f"{server.url}/acme/{REPO}.git"
        self.git_login = f"me:{server.tokens['me']}"

    @cached_property
    def _runner(self):
        return Runner(self.server)

    def pulls(self):
        path = f"{PATH}/pulls?state=all&limit=50"
        pages = (self.call("me", "GET", f"{path}&page={number}") for number in count(1))
        return [_pull(pull) for page in takewhile(bool, pages) for pull in page]

    def open(self, branch, base="main"):
        return _pull(self.call("me", "POST", f"{PATH}/pulls", head=branch, base=base, title="Mine"))

    def finish_check(self, pull, name, *, passed, log=""):
        self._runner.finish(pull.head, name, passed=passed, log=log or "ok")

    def review(self, pull, who, verdict, body="", comments=()):
        on_lines = [dict(zip(("path", "new_position", "body"), it, strict=True)) for it in comments]
        review = {"event": EVENTS[verdict], "body": body, "comments": on_lines}
        return self.call(who, "POST", f"{PATH}/pulls/{pull.number}/reviews", **review)

    def comment(self, pull, who, body):
        return self.call(who, "POST", f"{PATH}/issues/{pull.number}/comments", body=body)

    def merge(self, pull, how, *, delete_branch=False):
        merge = {"Do": how, "delete_branch_after_merge": delete_branch}

        def refusal():
            """Gitea refuses for as long as it is checking for conflicts."""
            try:
                self.call("reviewer", "POST", f"{PATH}/pulls/{pull.number}/merge", **merge)
            except Refusal as error:
                return str(error)
            return None

        Expect(60).equal("what Gitea has against the merge", refusal, None)

    def close(self, pull):
        self.call("reviewer", "PATCH", f"{PATH}/pulls/{pull.number}", state="closed")

    def polls(self):
        """The requests of each poll so far. One starts by asking whose the token is."""
        polls = [[]]
        for request in self.server.requests_of_crew():
            if request.endswith("/api/v1/user"):
                polls.append([])
            polls[-1].append(request)
        return polls[1:]


def _pull(pull):
    state = "merged" if pull["merged"] else pull["state"]
    head, base = pull["head"], pull["base"]
    return Pull(pull["number"], head["label"], base["label"], head["sha"], state, pull["html_url"])
