"""Linear. It goes by an operation's name; `make test-definitions` checks the query's text."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from .base import PRIORITIES, STRANGER, Issue, Json, Posted, Reply, Request, StandIn

T = TypeVar("T")

_TYPES = {"Backlog": "backlog", "Todo": "unstarted", "Done": "completed", "Canceled": "canceled"}
_COMPARATORS: dict[str, Callable[[Json, Json], bool]] = {
    "eq": lambda value, wanted: value == wanted,
    "in": lambda value, wanted: value in wanted,
    "nin": lambda value, unwanted: value not in unwanted,
    "contains": lambda value, part: part in value,
    "startsWithIgnoreCase": lambda value, start: value.lower().startswith(start.lower()),
    "some": lambda page, where: any(_matches(node, where) for node in page["nodes"]),
}


class Linear(StandIn):
    kind, secret = "linear", "LINEAR_API_KEY"

    def settings(self) -> dict[str, str]:
        return {"LINEAR_API_URL": f"{self.url}/graphql"}

    def task_id(self, number: int) -> str:
        return f"ENG-{number}"

    def rate_limited(self) -> Reply:
        reply = _error(400, "RATELIMITED", "Rate limit exceeded")
        reset = str(int((time.time() + self.limited_for) * 1000))
        reply.headers = {"X-RateLimit-Requests-Remaining": "0", "X-RateLimit-Requests-Reset": reset}
        return reply

    def answer(self, request: Request) -> Reply:
        if not self.log_in(request.headers.get("authorization", "")):
            return _error(400, "AUTHENTICATION_ERROR", "Authentication required")
        operation, variables = request.body["operationName"], request.body["variables"]
        if operation == "Withdraw":
            if not self.delete_comment(variables["comment"]):
                return _error(200, "INPUT_ERROR", "Entity not found: Comment")
            return Reply({"data": {"result": {"success": True}}})
        if "id" not in variables:
            return Reply({"data": {"result": self._search(operation, variables)}})
        for issue in self.issues.values():
            if variables["id"].upper() in (_uuid(issue).upper(), self.task_id(issue.number)):
                return Reply({"data": {"result": self._on_issue(operation, issue, variables)}})
        return _error(
            200,
            "INPUT_ERROR",
            "Entity not found: Issue",
            type="invalid input",
            userPresentableMessage="Could not find referenced Issue.",
        )

    def _search(self, operation: str, variables: Json) -> Json:
        if operation == "States":
            states = [{"id": f"state:{name}", "name": name} for name in self.states]
            return self._connection(states, variables.get("after"), 100)
        found = []
        for issue in reversed(self.issues.values()):
            node = self._node(issue, variables["prefix"])
            comments = {"comments": {"nodes": map(_comment, issue.comments)}}
            is_shown = variables["archived"] or not node["archivedAt"]
            if is_shown and _matches(node | comments, variables["filter"]):
                found.append(node)
        return self._connection(found, variables.get("after"), 100)

    def _on_issue(self, operation: str, issue: Issue, variables: Json) -> Json:
        match operation:
            case "Issue":
                return self._node(issue, variables["prefix"])
            case "Relations":
                return {"inverseRelations": self._relations(issue, variables["after"], 100)}
            case "Comments":
                return {"comments": self._comments(issue, variables.get("after"))}
            case "Move":
                issue.state = variables["state"].removeprefix("state:")
            case "Comment":
                self.post(issue, variables["body"], self.account)
            case _:
                raise NotImplementedError(operation)
        return {"success": True}

    def _comments(self, issue: Issue, after: str | None) -> Json:
        """The newest first. A cursor is a comment, so it stays true when others are deleted."""
        found = [it for it in reversed(self.shown_comments(issue)) if "crew: " in it.text]
        nodes, more = self.page([it for it in found if not after or it.id < int(after)], 0, 100)
        info = {"hasNextPage": bool(more), "endCursor": str(nodes[-1].id) if more else None}
        return {"nodes": list(map(_comment, nodes)), "pageInfo": info}

    def _node(self, issue: Issue, prefix: str) -> Json:
        labels = [
            {"name": name} for name in issue.labels if name.lower().startswith(prefix.lower())
        ]
        assignee = {"name": issue.assignee, "isMe": issue.assignee == self.account}
        return {
            **self._summary(issue),
            "id": _uuid(issue),
            "title": issue.title,
            "description": issue.description or None,
            "url": f"https://linear.example/acme/issue/ENG-{issue.number}",
            "priority": PRIORITIES.index(issue.priority) + 1 if issue.priority else 0,
            "archivedAt": None,
            "team": {"id": "team"},
            "assignee": assignee if issue.assignee else None,
            "labels": {"nodes": labels[:3]},
            "children": {"nodes": []},
            "inverseRelations": self._relations(issue, None, 5),
            **issue.extra,
        }

    def _summary(self, issue: Issue) -> dict[str, Json]:
        state = {"name": issue.state, "type": _TYPES.get(issue.state, "started")}
        return {"identifier": self.task_id(issue.number), "trashed": None, "state": state}

    def _relations(self, issue: Issue, after: str | None, size: int) -> Json:
        nodes = [{"type": "blocks", "issue": self._summary(self.issues[n])} for n in issue.blockers]
        return self._connection(nodes, after, size)

    def _connection(self, items: Sequence[T], after: str | None, size: int) -> Json:
        nodes, end = self.page(items, int(after or 0), size)
        info = {"hasNextPage": end is not None, "endCursor": str(end) if end else None}
        return {"nodes": nodes, "pageInfo": info}


def _uuid(issue: Issue) -> str:
    return f"00000000-0000-4000-8000-{issue.number:012}"


def _comment(comment: Posted) -> Json:
    return {
        "id": str(comment.id),
        "body": comment.body,
        "createdAt": comment.created.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "user": None if comment.author == STRANGER else {"id": comment.author},
    }


def _matches(value: Json, where: Json) -> bool:
    return value is not None and all(
        _COMPARATORS[key](value, wanted) if key in _COMPARATORS else _matches(value[key], wanted)
        for key, wanted in where.items()
    )


def _error(status: int, code: str, message: str, **more: str) -> Reply:
    extensions = {"code": code, "type": code.lower().replace("_", " "), "userError": True}
    return Reply({"errors": [{"message": message, "extensions": extensions | more}]}, status)
