"""GitHub, with the one repo acme/alpha. A workflow state is shown as one of crew's labels."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar
from urllib.parse import unquote, urlencode

from .base import PRIORITIES, PRIVATE_MEMBER, STRANGER, Issue, Json, Posted, Reply, Request, StandIn

T = TypeVar("T")

_LABELS = {
    "In Progress": "crew:in-progress",
    "In Review": "crew:delivered",
    "Failed": "crew:failed",
    "Stopped": "crew:stopped",
}
_STATES = {label: state for state, label in _LABELS.items()}
_NOT_FOUND = {"message": "Not Found"}


class GitHub(StandIn):
    kind, secret = "github", "GITHUB_TOKEN"
    workflow = ("Todo", *_LABELS, "Done")

    def settings(self) -> dict[str, str]:
        return {"GITHUB_API_URL": self.url, "GITHUB_REPOS": "acme/alpha"}

    def task_id(self, number: int) -> str:
        return f"acme/alpha#{number}"

    def rate_limited(self) -> Reply:
        reset = str(int(time.time()) + self.limited_for)
        headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
        return Reply({"message": "API rate limit exceeded"}, 403, headers)

    def answer(self, request: Request) -> Reply:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme != "Bearer" or not self.log_in(token):
            return Reply({"message": "Bad credentials"}, 401)
        retired = "a retired API version" in self.quirks
        if retired and request.headers.get("x-github-api-version") == "2022-11-28":
            return Reply({"message": "Gone"}, 410)
        if "issues turned off" in self.quirks and "/issues/" in request.path:
            return Reply({"message": "Issues are disabled for this repo"}, 410)
        match [unquote(part) for part in request.path.split("/")[1:]]:
            case ["user"]:
                return Reply({"login": self.account})
            case ["repos", "acme", "alpha", "assignees", login] if login != STRANGER:
                return Reply(None, 204)
            case ["repos", "acme", "alpha", "issues"]:
                found = [it for it in self.issues.values() if _is_listed(it, request.query)]
                return self._paged(request, found, self._issue)
            case ["repos", "acme", "alpha", "issues", "comments", comment_id]:
                if request.method == "DELETE" and self.delete_comment(comment_id):
                    return Reply(None, 204)
            case ["repos", "acme", "alpha", "issues", number, *rest] if int(number) in self.issues:
                return self._on_issue(request, self.issues[int(number)], rest)
            case ["repos", "acme", "alpha", "issues", number] if int(number) < max(self.issues):
                return Reply({"message": "This issue was deleted"}, 410)
            case ["repos", "acme", "old-name", *_]:
                path = request.path.replace("old-name", "alpha")
                location = f"{self.url}{path}?{urlencode(request.query)}"
                return Reply({"message": "Moved Permanently"}, 301, {"Location": location})
        return Reply(_NOT_FOUND, 404)

    def _on_issue(self, request: Request, issue: Issue, route: list[str]) -> Reply:
        match request.method, route:
            case "GET", []:
                return Reply(self._issue(issue))
            case "PATCH", [] if request.body["state"] == "closed":
                issue.labels, issue.state = _names(issue), "Done"
                return Reply(self._issue(issue))
            case "GET", ["dependencies", "blocked_by"]:
                return self._paged(request, [self.issues[n] for n in issue.blockers], self._issue)
            case "GET", ["comments"]:
                return self._paged(request, self.shown_comments(issue), _comment)
            case "POST", ["comments"]:
                return Reply(_comment(self.post(issue, request.body["body"], self.account)), 201)
            case "POST", ["labels"]:
                return self._change_labels(issue, [*_names(issue), *request.body["labels"]])
            case "DELETE", ["labels", name] if name in _names(issue):
                return self._change_labels(issue, [n for n in _names(issue) if n != name])
        return Reply(_NOT_FOUND, 404)

    def _change_labels(self, issue: Issue, names: list[str]) -> Reply:
        """The newest of crew's labels is the state; any other is kept among the plain ones."""
        stages = [name for name in names if name in _STATES]
        if any(_STATES[name] not in self.states for name in stages):
            return Reply({"message": "You do not have permission to create labels"}, 403)
        if issue.state != "Done":
            issue.state = _STATES[stages[-1]] if stages else "Todo"
        issue.labels = [n for n in dict.fromkeys(names) if n != _LABELS.get(issue.state)]
        return Reply([{"name": name} for name in _names(issue)])

    def _issue(self, issue: Issue) -> Json:
        priority = [f"P{PRIORITIES.index(issue.priority)}"] if issue.priority else []
        return {
            "number": issue.number,
            "title": issue.title,
            "body": issue.description or None,
            "state": "closed" if issue.state == "Done" else "open",
            "html_url": f"https://github.example/acme/alpha/issues/{issue.number}",
            "labels": [{"name": name} for name in _names(issue) + priority],
            "assignees": [{"login": login} for login in issue.assignee.split()],
            "comments": len(issue.comments),
            "issue_dependencies_summary": {
                "blocked_by": sum(self.issues[n].state != "Done" for n in issue.blockers),
                "total_blocked_by": len(issue.blockers),
            },
            **issue.extra,
        }

    def _paged(self, request: Request, items: Sequence[T], show: Callable[[T], Json]) -> Reply:
        number, size = int(request.query.get("page", 1)), int(request.query.get("per_page", 30))
        shown, end = self.page(items, (number - 1) * min(size, self.page_limit), size)
        query = urlencode({**request.query, "page": number + 1})
        link = {"Link": f'<{self.url}{request.path}?{query}>; rel="next"'} if end else {}
        return Reply(list(map(show, shown)), headers=link)


def _names(issue: Issue) -> list[str]:
    return issue.labels + ([_LABELS[issue.state]] if issue.state in _LABELS else [])


def _is_listed(issue: Issue, query: dict[str, str]) -> bool:
    if "labels" in query:
        return issue.state != "Done" and query["labels"] in _names(issue)
    return issue.state != "Done" and query["assignee"] in issue.assignee.split()


def _comment(comment: Posted) -> Json:
    return {
        "id": comment.id,
        "body": comment.body,
        "user": {"login": comment.author},
        "author_association": "NONE" if comment.author in (STRANGER, PRIVATE_MEMBER) else "MEMBER",
    }
