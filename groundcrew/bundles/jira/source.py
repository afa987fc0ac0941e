"""Jira Cloud as a task source."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..kit import http
from ..kit.claims import Claim
from ..kit.comment import Comment
from ..kit.issue import Issue, Phase
from ..kit.protocol import Gone, SourceError, setting
from ..kit.rounds import Remark
from ..kit.service import Stage, is_at, stage_name, without_gaps
from ..kit.tracker import Tracker
from .connection import Connection
from .document import from_comment, to_markdown
from .shapes import Comments, Issues, JiraIssue, Link, PostedComment, Priorities, Transitions

_DEFAULT_JQL = 'assignee = currentUser() AND statusCategory = "To Do"'
_CLAIMED_JQL = r'statusCategory != Done AND comment ~ "\"crew claim\""'
_FIELDS = ["summary", "description", "labels", "assignee", "status", "priority", "issuelinks"]
_QUOTED_OR_ORDER = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\border\s+by\b)""", re.I)
_PAGE_SIZE = 100
_MOST_RECONCILED = 50


class Jira(Tracker):
    def __init__(self) -> None:
        super().__init__("JIRA")
        self._jira = Connection()
        self._client = self._jira.client
        self._own_jql, self._order = split_jql(setting("JIRA_JQL"))

    def survey(self, claims: list[Claim]) -> Iterator[Issue]:
        # Jira's search index lags behind writes, except for the issues that a search names.
        recent = sorted(claims, key=lambda claim: claim.written_at)[-_MOST_RECONCILED:]
        found = self._search("labels is not EMPTY", [claim.ref for claim in recent])
        matches = {raw.id: raw for raw in found}
        for raw in matches.values():
            yield self._issue(raw, matches_jql=True)
        refs = [claim.ref for claim in claims if claim.ref not in matches]
        for start in range(0, len(refs), _PAGE_SIZE):
            body = {"issueIdsOrKeys": refs[start : start + _PAGE_SIZE], "fields": _FIELDS}
            for raw in self._ask("/issue/bulkfetch", body).issues:
                yield self._issue(raw, matches_jql=False)

    def fetch(self, name: str) -> Issue:
        if not re.fullmatch(r"(\w+-)?\d+", name, re.ASCII):
            raise SourceError(f"{name} is not a Jira key such as ENG-12")
        try:
            raw = self._client.get(f"/issue/{name}", JiraIssue, fields=",".join(_FIELDS))
        except http.Refused as refusal:
            if refusal.status == 404:
                raise Gone(f"Jira has no issue {name} that you may see") from None
            raise
        matches_jql = bool(self._own_jql) and any(self._search(f"id = {raw.id}", [raw.id]))
        return self._issue(raw, matches_jql)

    def move(self, issue: Issue, stage: Stage) -> None:
        if target := stage_name("JIRA", stage):
            self._move_to(issue, *target)

    def close(self, issue: Issue) -> None:
        """Never to a guess: "Won't Do" is in the same category as "Done"."""
        self._move_to(issue, "JIRA_DONE_STATE", setting("JIRA_DONE_STATE", "Done"))

    def is_in_progress(self, issue: Issue) -> bool:
        return is_at("JIRA", "claimed", issue)

    def put_back(self, issue: Issue, state: str) -> None:
        self._move_to(issue, "", state)

    def maybe_claimed(self) -> Iterator[Issue]:
        for raw in self._matching(f"{_CLAIMED_JQL} ORDER BY created ASC", []):
            yield self._issue(raw, matches_jql=False)

    def _move_to(self, issue: Issue, variable: str, name: str) -> None:
        if issue.state.casefold() == name.casefold():
            return
        path = f"/issue/{issue.ref}/transitions"
        transitions = self._client.get(path, Transitions).transitions
        for transition in transitions:
            if transition.to.name.casefold() == name.casefold():
                body = {"transition": {"id": transition.id}}
                self._client.request("POST", path, body=body, repeatable=False)
                return
        names = ", ".join(transition.to.name for transition in transitions)
        advice = f"; set {variable} to one of: {names}" if variable else ""
        raise http.Refused(f'nothing leads from "{issue.state}" to "{name}"{advice}')

    def remarks(self, issue: Issue) -> list[Remark]:
        """By date, since Jira promises no order of ids."""
        found = without_gaps(lambda: list(self._pages_of_comments(issue)))
        found.sort(key=lambda raw: (raw.created, raw.id))
        return list(map(self._remark, found))

    def _pages_of_comments(self, issue: Issue) -> Iterator[list[PostedComment]]:
        path, seen = f"/issue/{issue.ref}/comment", 0
        while True:
            page = self._client.get(
                path, Comments, orderBy="created", startAt=seen, maxResults=_PAGE_SIZE
            )
            yield page.comments
            seen += len(page.comments)
            if seen >= page.total or not page.comments:
                return

    def _remark(self, raw: PostedComment) -> Remark:
        """A help desk's customers are no members. A service account is of the type `app`."""
        by_member = raw.author is not None and raw.author.account_type in ("atlassian", "app")
        is_mine = raw.author is not None and raw.author.account_id == self._jira.account_id
        return Remark(raw.id, to_markdown(raw.body), by_member or is_mine)

    def delete_comment(self, issue: Issue, comment_id: str) -> None:
        self._client.request("DELETE", f"/issue/{issue.ref}/comment/{comment_id}", repeatable=True)

    def post(self, issue: Issue, comment: Comment) -> None:
        body = {"body": from_comment(comment)}
        self._client.request("POST", f"/issue/{issue.ref}/comment", body=body, repeatable=False)

    @cached_property
    def _priorities(self) -> dict[str, int]:
        """Empty for a token without the administrator's scope that reading them takes."""
        ids: list[str] = []
        while True:
            try:
                page = self._client.get("/priority/search", Priorities, startAt=len(ids))
            except http.Unauthorized:
                return {}
            ids += [priority.id for priority in page.values]
            if page.is_last or not page.values:
                return {name: len(ids) - index for index, name in enumerate(ids)}

    def _search(self, condition: str, reconcile: list[str]) -> Iterator[JiraIssue]:
        where, order = self._own_jql or _DEFAULT_JQL, self._order
        if self._jira.through_gateway and not self._priorities and "priority" not in order.lower():
            order = f"priority DESC, {order}"  # tasks with no priority keep the list's order
        jql = f"({where}) AND statusCategory != Done AND {condition} ORDER BY {order}"
        return self._matching(jql, reconcile)

    def _matching(self, jql: str, reconcile: list[str]) -> Iterator[JiraIssue]:
        body: dict[str, object] = {
            "jql": jql,
            "fields": _FIELDS,
            "maxResults": _PAGE_SIZE,
            "reconcileIssues": list(map(int, reconcile)),
        }
        while True:
            page = self._ask("/search/jql", body)
            yield from page.issues
            if not page.next_page_token:
                return
            body["nextPageToken"] = page.next_page_token

    def _ask(self, path: str, body: object) -> Issues:
        response = self._client.request("POST", path, body=body, repeatable=True)
        return self._client.decode(response, Issues)

    def _issue(self, raw: JiraIssue, matches_jql: bool) -> Issue:
        fields, assignee = raw.fields, raw.fields.assignee
        mine = assignee is not None and assignee.account_id == self._jira.account_id
        blockers = list(filter(None, map(_open_blocker, fields.issuelinks or [])))
        return Issue(
            id=raw.key,
            ref=raw.id,
            title=fields.summary,
            description=to_markdown(fields.description or {}),
            url=f"{self._jira.site}/browse/{raw.key}",
            labels=fields.labels or [],
            phase=self._phase(raw, mine, matches_jql),
            state=fields.status.name,
            under_way=fields.status.category != "new",
            owner=assignee.display_name if assignee and not mine else "",
            priority=self._priorities.get(fields.priority.id, 0) if fields.priority else 0,
            obstacle=f"it waits for {', '.join(blockers)}" if blockers else "",
        )

    def _phase(self, raw: JiraIssue, mine: bool, matches_jql: bool) -> Phase:
        status = raw.fields.status
        if status.category == "done":
            return "closed"
        if status.name.casefold() in self._crew_states:
            return "started"
        is_offered = matches_jql if self._own_jql else mine and status.category == "new"
        if is_offered:
            return "ready"
        return "idle" if status.category == "new" else "started"

    @cached_property
    def _crew_states(self) -> set[str]:
        """Never ready, even if the user's JQL matches them."""
        stages: list[Stage] = ["claimed", "delivered"]
        return {target[1].casefold() for stage in stages if (target := stage_name("JIRA", stage))}


def split_jql(jql: str) -> tuple[str, str]:
    """The condition and what follows ORDER BY, so that the first can go in brackets."""
    for match in _QUOTED_OR_ORDER.finditer(jql):
        if match[1]:
            return jql[: match.start()].strip(), jql[match.end() :].strip()
    return jql, "created ASC"


def _open_blocker(link: Link) -> str:
    blocks = link.type.name == "Blocks" or link.type.inward.casefold() == "is blocked by"
    other = link.inward_issue
    return other.key if blocks and other and other.fields.status.category != "done" else ""
