"""GitHub with pull requests: its API, git over HTTP, and another host that has the logs.

with GitHubForge(folder) as github:
    repo = github.add_repo("acme/alpha")    # clone it from github.remote(repo)
    pull = repo.pull_of("crew/task-1")
    pull.check("tests", "FAILURE", "AssertionError: 1 != 2")
    pull.review("CHANGES_REQUESTED", "Nearly.", [("notes.md", 1, "Say why.")])
    pull.merge("squash")
"""

import base64
import re
import time
from functools import cache
from pathlib import Path
from typing import Self

import graphql

from ..trackers.base import TOKEN, Json, Reply, Request, Server
from ..trackers.github import GitHub
from . import costs
from .bare import Bare
from .graph import Graph, Refusal
from .pulls import ME, CheckRun, Repo

#: Git takes it with any login, and the API never does.
PASSWORD = "git-password-of-the-stand-in"

_OF_GIT = re.compile(r"/([^/]+/[^/]+?)(?:\.git)?(/info/refs|/git-\w+-pack)")


@cache
def schema() -> graphql.GraphQLSchema:
    return graphql.build_schema(Path(__file__).with_suffix(".graphql").read_text())


class GitHubForge(GitHub):
    def __init__(self, folder: Path, *, enterprise: bool = False) -> None:
        super().__init__()
        self.repos: dict[str, Repo] = {}
        self.schema = schema()
        #: What is left of this hour's allowance for GraphQL.
        self.points = 5000
        #: A query that may give more nodes than this takes too long, and gets a 502.
        self.nodes_in_time = costs.MOST_NODES
        self.log_requests: list[Request] = []
        self._folder = folder
        self._rest_path = "/api/v3" if enterprise else ""
        self._graphql_path = "/api/graphql" if enterprise else "/graphql"
        self._log_host = Server(self._send_log)

    def add_repo(self, name: str = "acme/alpha", bare: Path | None = None) -> Repo:
        """An empty one, unless `bare` is a repository already."""
        repo = Repo(name, Bare(bare or self._folder / f"{name}.git"))
        self.repos[name.casefold()] = repo
        return repo

    def remote(self, repo: Repo) -> str:
        return f"{self.url}/{repo.name}.git"

    def settings(self) -> dict[str, str]:
        urls = {"GITHUB_API_URL": self.url + self._rest_path, "GITHUB_LOG_HOST": self._log_host.url}
        return super().settings() | urls

    def exchange(self, request: Request) -> Reply:
        """What git asks is not among the `exchanges`, and no fault strikes it."""
        of_git = _OF_GIT.fullmatch(request.path)
        if not of_git:
            return super().exchange(request)
        login = base64.b64decode(request.headers.get("authorization", "").removeprefix("Basic "))
        user, _, password = login.decode().partition(":")
        if password != PASSWORD:
            return Reply(None, 401, {"WWW-Authenticate": 'Basic realm="GitHub"'})
        repo = self.repos.get(of_git[1].casefold())
        return repo.bare.serve(request, of_git[2], user or ME) if repo else Reply(None, 404)

    def answer(self, request: Request) -> Reply:
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return super().answer(request)
        if request.path == self._graphql_path:
            return self._graphql(request.body["query"], request.body.get("variables"))
        if not request.path.startswith(self._rest_path):
            return Reply({"message": "Not Found"}, 404)
        request.path = request.path.removeprefix(self._rest_path)
        match request.path.split("/")[4:]:
            case ["actions", "jobs", number, "logs"] if run := self._run(number):
                if run.log is None or not run.workflow:
                    return Reply({"message": "Gone"}, 410)
                return Reply(None, 302, {"Location": f"{self._log_host.url}/{run.id}?sig=signed"})
            case ["check-runs", number] if run := self._run(number):
                text = None if run.workflow else run.log
                return Reply({"output": {"title": run.title, "summary": None, "text": text}})
            case ["check-runs", number, "annotations"] if run := self._run(number):
                return self._paged(request, run.annotations, _annotation)
        return super().answer(request)

    def written(self) -> int:
        return super().written() + sum(len(repo.pulls) for repo in self.repos.values())

    def _graphql(self, query: str, variables: Json) -> Reply:
        if self.points <= 0:
            errors = [{"type": "RATE_LIMITED", "message": "API rate limit exceeded for user ID 1."}]
            return Reply({"errors": errors}, headers=self._allowance())
        try:
            document = graphql.parse(query)
            if mistakes := graphql.validate(self.schema, document):
                raise mistakes[0]
            cost = costs.of(document)
        except (graphql.GraphQLError, ValueError) as error:
            return Reply({"errors": [{"message": str(error)}]})
        if cost.nodes > self.nodes_in_time:
            return Reply({"data": None, "errors": [{"message": "This may be a timeout."}]}, 502)
        self.points = max(self.points - cost.points, 0)
        for repo in self.repos.values():
            repo.catch_up()
        graph = Graph(self.url, self.repos, self.page_limit, "a scoped token" not in self.quirks)
        result = graphql.execute_sync(
            self.schema, document, graph.root(), variable_values=variables
        )
        failed = {"errors": list(map(_fault, result.errors))} if result.errors else {}
        return Reply({"data": result.data, **failed}, headers=self._allowance())

    def _allowance(self) -> dict[str, str]:
        reset = str(int(time.time()) + self.limited_for)
        return {"X-RateLimit-Remaining": str(self.points), "X-RateLimit-Reset": reset}

    def _run(self, number: str) -> CheckRun | None:
        lists = (checks for repo in self.repos.values() for checks in repo.checks.values())
        runs = (it for checks in lists for it in checks if isinstance(it, CheckRun))
        return next((run for run in runs if str(run.id) == number), None)

    def _send_log(self, request: Request) -> Reply:
        self.log_requests.append(request)
        run = self._run(request.path.removeprefix("/"))
        if not run or request.query != {"sig": "signed"} or "authorization" in request.headers:
            return Reply(b"Server failed to authenticate the request.", 403)
        stamp = run.at.replace("Z", ".0000000Z")
        lines = "".join(f"{stamp} {line}\n" for line in (run.log or "").splitlines())
        return Reply(lines.encode("utf-8-sig"), headers={"Content-Type": "text/plain"})

    def __enter__(self) -> Self:
        self._log_host.start()
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        self._log_host.stop()
        super().__exit__(*exception)


def _annotation(note: tuple[str, int, str]) -> Json:
    path, line, message = note
    return {"path": path, "start_line": line, "annotation_level": "failure", "message": message}


def _fault(error: graphql.GraphQLError) -> Json:
    cause = error.original_error
    kind = {"type": cause.kind} if isinstance(cause, Refusal) else {}
    return {"message": error.message, "path": error.path, **kind}
