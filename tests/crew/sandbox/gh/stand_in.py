"""As much of GitHub as gh needs. It does whatever it is asked, so only the gate can refuse."""

import io
import json
import re
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from graphql import FieldNode, FragmentSpreadNode, parse, value_from_ast_untyped

TOKEN = "the-users-real-token"
CLONE_TOKEN = "a-token-that-can-clone"
STORAGE = "storage.example.test"
BRANCH = "crew/fixture-task-1"
HEAD = "a" * 40
WHEN = "2026-01-01T00:00:00Z"
USER = {"__typename": "User", "id": "U_me", "login": "me"}
VISIBILITY = {"acme/alpha": "PRIVATE", "me/alpha": "PRIVATE", "me/diary": "PRIVATE"}
VISIBILITY |= {"else/library": "PUBLIC"}
COMMENTS = {"user": "Mine.", "agent": "Done.\n\n<!-- groundcrew:agent -->"}
DIFF = 'diff --git a/one b/one\n+  "download_url": "https://x/y?page=2"\n'
FORMER_NAMES = {"acme/old-alpha": "acme/alpha"}
# What gh asks about before it uses it.
FEATURES = {
    "fields": [
        {"name": name}
        for name in (
            *("isInMergeQueue", "checkRunCount", "checkRunCountsByState", "event", "stateReason"),
            *("visibility", "autoMergeAllowed", "pullRequestTemplates", "immutable"),
        )
    ],
    "enumValues": [{"name": "ISSUE"}, {"name": "ISSUE_ADVANCED"}],
}
INTERFACES = dict.fromkeys(("Comment", "RepositoryNode"), ("PullRequest", "Issue", "IssueComment"))


@dataclass
class Seen:
    method: str
    host: str
    path: str
    headers: dict
    body: dict | None


def page(*nodes):
    return {"nodes": list(nodes), "totalCount": len(nodes), "pageInfo": {"hasNextPage": False}}


class GitHub:
    def __init__(self, host):
        self.host = host
        self.seen = []
        # Each mutation by its name, and each REST write by its method and path, with the input.
        self.changes = []
        self.nodes = {}
        self.repos = {name: self._repo(name, n) for n, name in enumerate(VISIBILITY, start=100)}
        self.repos["me/alpha"]["parent"] = self.repos["acme/alpha"]

    def _node(self, kind, name, repo, **fields):
        node = {"__typename": kind, "id": name, "repository": repo, "author": USER, **fields}
        self.nodes[name] = node
        return node

    def _repo(self, name, number):
        owner, short = name.split("/")
        url = f"https://{self.host}/{name}"
        repo = {"__typename": "Repository", "id": f"R_{name}", "databaseId": number, "url": url}
        self.nodes[repo["id"]] = repo
        check = {"__typename": "CheckRun", "name": "unit tests", "status": "COMPLETED"}
        rollup = {"contexts": page(check | {"conclusion": "SUCCESS"})}
        commits = page({"commit": {"oid": HEAD, "statusCheckRollup": rollup}})
        comments = [
            self._node("IssueComment", f"IC_{who}_{name}", repo, body=body, viewerDidAuthor=True)
            for who, body in COMMENTS.items()
        ]
        pull = self._node("PullRequest", f"PR_{name}", repo, number=7, url=f"{url}/pull/7")
        pull |= {"title": f"A change to {name}", "state": "OPEN", "isDraft": True, "body": "Why."}
        pull |= {"headRefName": "topic", "baseRefName": "main", "headRefOid": HEAD}
        pull |= {"commits": commits, "statusCheckRollup": commits, "comments": page(*comments)}
        pull |= {"mergeStateStatus": "CLEAN", "headRepositoryOwner": {"login": owner}}
        pull["headRepository"] = repo
        tasks = pull | {"id": f"PR_task_{name}", "number": 8, "headRefName": BRANCH}
        self.nodes[tasks["id"]] = tasks | {"title": "The task's own"}
        for comment in comments:
            comment |= {"pullRequest": pull, "createdAt": WHEN}
        self._node("PullRequestReviewThread", f"RT_{name}", repo)
        issue = self._node("Issue", f"I_{name}", repo, number=3, url=f"{url}/issues/3")
        issue |= {"title": f"A fault in {name}", "state": "OPEN", "body": "It fails."}
        issue["comments"] = page()
        repo |= {
            "name": short,
            "nameWithOwner": name,
            "owner": {"login": owner},
            "description": f"All about {name}",
            "visibility": VISIBILITY[name],
            "viewerPermission": "ADMIN",
            "hasIssuesEnabled": True,
            "defaultBranchRef": {"name": "main"},
            "tempCloneToken": CLONE_TOKEN,
            "pullRequest": pull,
            "pullRequests": lambda **by: page(pull, *self._opened(name, **by)),
            "issue": issue,
            "issues": page(issue),
            "issueOrPullRequest": lambda number: pull if number == 7 else issue,
            "label": {"id": "L_bug", "name": "bug"},
            "labels": page({"id": "L_bug", "name": "bug"}),
            "assignableUsers": page(USER),
            "suggestedActors": page(USER),
        }
        return repo

    def _opened(self, name, **by):
        is_open = by.get("headRefName") == BRANCH and "createPullRequest" in dict(self.changes)
        return [self.nodes[f"PR_task_{name}"]] * is_open

    def graphql(self, request):
        operation, *fragments = sorted(
            parse(request["query"]).definitions, key=lambda it: not hasattr(it, "operation")
        )
        fragments = {fragment.name.value: fragment for fragment in fragments}
        variables = request.get("variables") or {}

        def select(selections, value):
            if isinstance(value, list):
                return [select(selections, each) for each in value]
            if value is None or selections is None:
                return value
            chosen = {}
            for part in selections.selections:
                if isinstance(part, FieldNode):
                    found = value.get(part.name.value)
                    if callable(found):
                        given = {
                            it.name.value: value_from_ast_untyped(it.value, variables)
                            for it in part.arguments or ()
                        }
                        found = found(**given)
                    chosen[(part.alias or part.name).value] = select(part.selection_set, found)
                    continue
                part = fragments[part.name.value] if isinstance(part, FragmentSpreadNode) else part
                wanted = part.type_condition.name.value
                if value.get("__typename", wanted) in INTERFACES.get(wanted, [wanted]):
                    chosen |= select(part.selection_set, value)
            return chosen

        is_query = operation.operation.value == "query"
        root = self._queries() if is_query else self._mutations(request["query"])
        return {"data": select(operation.selection_set, root)}

    def _queries(self):
        def repository(owner, name):
            full = f"{owner}/{name}".lower()
            return self.repos.get(FORMER_NAMES.get(full, full))

        found = page(pull := self.nodes["PR_acme/alpha"]) | {"edges": [{"node": pull}]}
        return {
            "viewer": USER,
            "repository": repository,
            "node": lambda id: self.nodes.get(id),
            "user": USER,
            "search": found | {"issueCount": 1},
            "__type": FEATURES,
        }

    def _mutations(self, text):
        def change(name):
            def make(input):
                self.changes.append((name, input))
                pull = self.nodes["PR_acme/alpha"]
                comment = {"url": f"{pull['url']}#issuecomment-1"}
                return {"pullRequest": pull, "commentEdge": {"node": comment}}

            return make

        return {name: change(name) for name in re.findall(r"\w+", text)}

    def rest(self, method, path, body, accept):
        """The status, headers and body of the answer."""
        if "/acme/old-alpha" in path:
            moved = path.replace("/repos/acme/old-alpha", "/repositories/100")
            return 301 if method == "GET" else 307, {"Location": self.api + moved}, {}
        if method != "GET":
            self.changes.append((f"{method} {path}", body))
            return 200, {}, {}
        if path.endswith("/logs") or "/tarball" in path:
            return 302, {"Location": f"https://{STORAGE}{path}?signature=secret"}, b""
        if path.endswith("/zipball"):
            return 302, {"Location": f"http://{STORAGE}{path}"}, b""
        if path.endswith("/issues/404"):  # it was transferred
            return 301, {"Location": f"{self.api}/repos/me/diary/issues/3"}, {}
        if path.endswith("/pulls/3"):
            return 404, {}, {"message": "Not Found"}
        if path.endswith("/pulls/7") and "diff" in accept:
            return 200, {}, DIFF.encode()
        done = {"status": "completed", "conclusion": "failure"}
        run = {"id": 5, "workflow_id": 2, "jobs_url": f"{self.api}{path}/jobs", **done}
        job = {"id": 9, "name": "build", "steps": [{"name": "test", "number": 1, **done}], **done}
        answers = {
            r"/pulls/7": {"node_id": "PR_acme/alpha"},
            r"/pulls/8": {"node_id": "PR_task_acme/alpha"},
            r"/actions/runs/5": run,
            r"/actions/runs": {"workflow_runs": [run]},
            r"/actions/runs/5/jobs": {"jobs": [job]},
            r"/actions/workflows/2": {"id": 2, "name": "CI"},
            r"/actions/workflows": {"workflows": [{"id": 2, "name": "CI"}]},
            r"/readme": {"name": "README.md", "download_url": f"https://x/y?token={CLONE_TOKEN}"},
            r"/repositories/100": {"full_name": "acme/alpha"},
            r"/repositories/102": {"full_name": "me/diary"},
            r"/comments/1": {"body": COMMENTS["user"]},
            r"/comments/2": {"body": COMMENTS["agent"]},
            r"/meta": {"installed_version": "3.19.0"},
        }
        usual = {"login": "me", "temp_clone_token": CLONE_TOKEN}
        answer = next((it for end, it in answers.items() if re.search(f"{end}$", path)), usual)
        return 200, {"X-OAuth-Scopes": "repo, read:org, gist", "Set-Cookie": CLONE_TOKEN}, answer

    @property
    def api(self):
        is_enterprise = self.host != "github.com"
        return f"https://{self.host}/api/v3" if is_enterprise else "https://api.github.com"

    def answer(self, seen):
        self.seen.append(seen)
        path = urlsplit(seen.path).path
        if seen.host == STORAGE:
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w") as logs:
                logs.writestr("build/1_test.txt", "expected 2, got 3\n")
            return 200, {}, archive.getvalue()
        if seen.headers.get("Authorization") != f"token {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        if path.endswith("/graphql"):
            return 200, {}, self.graphql(seen.body)
        accept = seen.headers.get("accept", "")
        return self.rest(seen.method, path.removeprefix("/api/v3"), seen.body, accept)


@contextmanager
def serving(github, tls=None):
    """Gives its port. With `tls`, it is a proxy at which every tunnel ends."""

    class Handler(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_response(200)
            self.end_headers()
            with tls.wrap_socket(self.connection, server_side=True) as inner:
                Handler(inner, self.client_address, self.server)

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            asked = self.command, self.headers["Host"], self.path, dict(self.headers)
            status, headers, answer = github.answer(Seen(*asked, json.loads(body or "null")))
            if not isinstance(answer, bytes):
                headers |= {"Content-Type": "application/json; charset=utf-8"}
                answer = json.dumps(answer).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(answer)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer)

        do_POST = do_PUT = do_PATCH = do_DELETE = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
