"""Jira Cloud, with as much JQL as clauses joined by AND. It is its own API gateway too."""

import re
from base64 import b64decode

from .base import PRIORITIES, STRANGER, Issue, Json, Posted, Reply, Request, StandIn

_EMAIL = "me@example.com"
_CATEGORIES = {"Backlog": "new", "Todo": "new", "Done": "done"}
_NOT_FOUND = {"errorMessages": ["Issue does not exist or you do not have permission to see it."]}
# Jira promises no order of ids, so here they count down.
_LAST_COMMENT_ID = 1_000_000
_FIRST_ID = 10_000
_CLOUD_ID = "0b5e4c1a-7d20-4f6e-9a31-5c8d2e7f1b90"
GATEWAY_PATH = f"/ex/jira/{_CLOUD_ID}"


class Jira(StandIn):
    kind, secret = "jira", "JIRA_API_TOKEN"

    def settings(self) -> dict[str, str]:
        return {"JIRA_BASE_URL": self.url, "JIRA_GATEWAY_URL": self.url, "JIRA_EMAIL": _EMAIL}

    def task_id(self, number: int) -> str:
        return f"ENG-{number}"

    def rate_limited(self) -> Reply:
        return Reply({"errorMessages": ["Rate limit"]}, 429, {"Retry-After": str(self.limited_for)})

    def answer(self, request: Request) -> Reply:
        login = b64decode(request.headers.get("authorization", "").removeprefix("Basic "))
        email, _, token = login.decode().partition(":")
        if request.path == "/_edge/tenant_info":
            return Reply({"cloudId": _CLOUD_ID})
        route = request.path.removeprefix(GATEWAY_PATH).removeprefix("/rest/api/3/").split("/")
        scoped = "a scoped token" in self.quirks
        misdirected = scoped and not request.path.startswith(GATEWAY_PATH)
        if misdirected or email != _EMAIL or not self.log_in(token):
            # Jira takes a bad token for an anonymous visitor, to whom the site looks empty.
            return Reply("Unauthorized", 401) if route == ["myself"] else Reply({"issues": []})
        match request.method, route:
            case "GET", ["myself"]:
                return Reply(_user(self.account))
            case "GET", ["serverInfo"]:
                return Reply({"baseUrl": self.url})
            case "GET", ["priority", "search"] if scoped:  # it takes an administrator's scope
                return Reply({"code": 401, "message": "Unauthorized; scope does not match"}, 401)
            case "GET", ["priority", "search"]:
                names, end = self.page(PRIORITIES, start := int(request.query["startAt"]), 50)
                page = {"startAt": start, "maxResults": 50, "total": len(PRIORITIES)}
                return Reply({**page, "values": [{"id": n} for n in names], "isLast": end is None})
            case "POST", ["search", "jql"]:
                return self._search(request.body)
            case "POST", ["issue", "bulkfetch"] if len(request.body["issueIdsOrKeys"]) <= 100:
                found = filter(None, map(self._find, request.body["issueIdsOrKeys"]))
                return Reply({"issues": [self._bean(i, request.body["fields"]) for i in found]})
            case _, ["issue", name, *rest] if issue := self._find(name):
                return self._on_issue(request, issue, rest)
        return Reply(_NOT_FOUND, 404)

    def _on_issue(self, request: Request, issue: Issue, route: list[str]) -> Reply:
        match request.method, route:
            case "GET", []:
                return Reply(self._bean(issue, request.query["fields"].split(",")))
            case "GET", ["transitions"]:
                ways = [
                    {"id": str(n), "name": "Go", "to": _status(to)}
                    for n, to in enumerate(self.states)
                ]
                return Reply({"transitions": ways})
            case "POST", ["transitions"]:
                issue.state = self.states[int(request.body["transition"]["id"])]
                return Reply(None, 204)
            case "GET", ["comment"]:
                shown = self.shown_comments(issue)
                page, _ = self.page(shown, int(request.query["startAt"]), 100)
                return Reply({"comments": list(map(_comment, page)), "total": len(shown)})
            case "DELETE", ["comment", comment_id]:
                if self.delete_comment(str(_LAST_COMMENT_ID - int(comment_id))):
                    return Reply(None, 204)
            case "POST", ["comment"]:
                if len(str(request.body)) > 32_767:
                    return Reply({"errorMessages": ["CONTENT_LIMIT_EXCEEDED"]}, 400)
                return Reply(_comment(self.post(issue, request.body["body"], self.account)), 201)
        return Reply(_NOT_FOUND, 404)

    def _find(self, name: str) -> Issue | None:
        if key := re.fullmatch(r"ENG-(\d+)", name, re.IGNORECASE):
            return self.issues.get(int(key[1]))
        return self.issues.get(int(name) - _FIRST_ID) if name.isdecimal() else None

    def _search(self, body: Json) -> Reply:
        condition, _, order = body["jql"].partition(" ORDER BY ")
        clauses = re.sub("[()]", "", condition.replace("currentUser", self.account)).split(" AND ")
        try:
            found = [issue for issue in self.issues.values() if _all_hold(clauses, issue)]
        except ValueError as error:
            return Reply({"errorMessages": [f"Error in the JQL Query: {error}"]}, 400)
        if order.startswith("priority DESC"):
            found.sort(key=lambda issue: (*PRIORITIES, "").index(issue.priority))
        issues, end = self.page(found, int(body.get("nextPageToken", 0)), body["maxResults"])
        page = {"issues": [self._bean(i, body["fields"]) for i in issues], "isLast": end is None}
        return Reply(page | ({"nextPageToken": str(end)} if end else {}))

    def _bean(self, issue: Issue, wanted: list[str]) -> Json:
        blocks = {"name": "Blocks", "inward": "is blocked by", "outward": "blocks"}
        fields = {
            "summary": issue.title,
            "description": _document(issue.description) if issue.description else None,
            "labels": issue.labels,
            "assignee": _user(issue.assignee) if issue.assignee else None,
            "status": _status(issue.state),
            "priority": {"id": issue.priority} if issue.priority else None,
            **issue.extra,
        }
        if "issuelinks" in wanted and "issuelinks" not in fields:
            others = [self._bean(self.issues[n], ["summary", "status"]) for n in issue.blockers]
            fields["issuelinks"] = [{"type": blocks, "inwardIssue": other} for other in others]
        return {
            "id": str(_FIRST_ID + issue.number),
            "key": self.task_id(issue.number),
            "fields": {name: fields[name] for name in wanted},
        }


def _all_hold(clauses: list[str], issue: Issue) -> bool:
    results = [_holds(clause, issue) for clause in clauses]  # a false one hides no unknown one
    return all(results)


def _holds(clause: str, issue: Issue) -> bool:
    match clause.replace('"', "").split(" ", 2):
        case ["assignee", "=", name]:
            return issue.assignee == name
        case ["statusCategory", "=", "To Do"]:
            return _CATEGORIES.get(issue.state) == "new"
        case ["statusCategory", "!=", "Done"]:
            return issue.state != "Done"
        case ["status", "=", name]:
            return issue.state == name
        case ["labels", "is", "not EMPTY"]:
            return bool(issue.labels)
        case ["comment", "~", phrase]:
            return any(phrase.strip("\\") in comment.text for comment in issue.comments)
        case ["id", "=", number]:
            return int(number) == _FIRST_ID + issue.number
    raise ValueError(clause)


def _status(name: str) -> Json:
    return {"name": name, "statusCategory": {"key": _CATEGORIES.get(name, "indeterminate")}}


def _user(name: str) -> Json:
    kind = "customer" if name == STRANGER else "atlassian"
    return {"accountId": f"account:{name}", "displayName": name, "accountType": kind}


def _comment(comment: Posted) -> Json:
    body = _document(comment.body) if isinstance(comment.body, str) else comment.body
    return {
        "id": str(_LAST_COMMENT_ID - comment.id),
        "created": comment.created.isoformat(timespec="milliseconds").replace("+00:00", "+0000"),
        "body": body,
        "author": _user(comment.author),
    }


def _document(text: str) -> Json:
    lines = filter(None, text.splitlines())
    content = [{"type": "paragraph", "content": [{"type": "text", "text": t}]} for t in lines]
    return {"type": "doc", "version": 1, "content": content}
