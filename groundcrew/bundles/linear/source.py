"""Linear as a task source."""

from collections.abc import Iterator

from ..kit.claims import Claim
from ..kit.comment import Comment
from ..kit.http import Refused
from ..kit.issue import Issue, Phase
from ..kit.protocol import SourceError, setting
from ..kit.rounds import Remark
from ..kit.service import Stage, is_at, stage_name
from ..kit.tracker import Tracker
from .api import Api, Comments, LinearIssue, Node, Page, Payload, RelatedIssue, Relations

_CLOSED_TYPES = ("completed", "canceled", "duplicate")
_IDS_PER_QUERY = 100


class Linear(Tracker):
    def __init__(self) -> None:
        super().__init__("LINEAR")
        self._api = Api()
        self._teams: dict[str, str] = {}

    def survey(self, claims: list[Claim]) -> Iterator[Issue]:
        ready = {
            "assignee": {"isMe": {"eq": True}},
            "state": {"type": {"eq": "unstarted"}},
            "labels": {"some": {"name": {"startsWithIgnoreCase": self.agent_prefix}}},
        }
        yield from reversed(self._search(ready, archived=False))  # Linear gives the newest first
        refs = [claim.ref for claim in claims]
        for start in range(0, len(refs), _IDS_PER_QUERY):
            yield from self._search({"id": {"in": refs[start : start + _IDS_PER_QUERY]}}, True)

    def fetch(self, name: str) -> Issue:
        return self._issue(self._api.call("Issue", LinearIssue, id=name, prefix=self.agent_prefix))

    def move(self, issue: Issue, stage: Stage) -> None:
        if target := stage_name("LINEAR", stage):
            self._move_to(issue, *target)

    def close(self, issue: Issue) -> None:
        self._move_to(issue, "LINEAR_DONE_STATE", setting("LINEAR_DONE_STATE", "Done"))

    def is_in_progress(self, issue: Issue) -> bool:
        return is_at("LINEAR", "claimed", issue)

    def put_back(self, issue: Issue, state: str) -> None:
        self._move_to(issue, "", state)

    def maybe_claimed(self) -> list[Issue]:
        where = {
            "state": {"type": {"nin": _CLOSED_TYPES}},
            "comments": {"some": {"body": {"contains": "crew claim"}}},
        }
        return self._search(where, archived=False)[::-1]

    def _move_to(self, issue: Issue, variable: str, name: str) -> None:
        if issue.state.casefold() == name.casefold():
            return
        states = list(self._api.pages("States", Page[Node], team=self._teams[issue.ref]))
        state = next((state for state in states if state.name.casefold() == name.casefold()), None)
        if state is None:
            names = ", ".join(state.name for state in states)
            advice = f"; set {variable} to one of: {names}" if variable else ""
            raise Refused(f'its team has no state "{name}"{advice}')
        self._mutate("Move", id=issue.ref, state=state.id)

    def remarks(self, issue: Issue) -> list[Remark]:
        page = self._api.call("Comments", Comments, id=issue.ref).comments
        found = page.nodes
        while page.page_info.has_next_page:
            after = page.page_info.end_cursor
            page = self._api.call("Comments", Comments, id=issue.ref, after=after).comments
            found += page.nodes
        found.sort(key=lambda raw: (raw.created_at, raw.id))
        # What comes in from Slack, mail or another tracker has no user.
        return [Remark(raw.id, raw.body, by_member=raw.user is not None) for raw in found]

    def delete_comment(self, issue: Issue, comment_id: str) -> None:
        self._mutate("Withdraw", comment=comment_id)

    def post(self, issue: Issue, comment: Comment) -> None:
        self._mutate("Comment", id=issue.ref, body=comment.markdown())

    def _mutate(self, operation: str, **variables: object) -> None:
        if not self._api.call(operation, Payload, **variables).success:
            raise SourceError("Linear did not apply the change")

    def _search(self, where: object, archived: bool) -> list[Issue]:
        nodes = self._api.pages(
            "Issues", Page[LinearIssue], filter=where, prefix=self.agent_prefix, archived=archived
        )
        return [self._issue(node) for node in nodes]

    def _issue(self, node: LinearIssue) -> Issue:
        self._teams[node.id] = node.team.id
        phase = _phase(node)
        return Issue(
            id=node.identifier,
            ref=node.id,
            title=node.title,
            description=node.description or "",
            url=node.url,
            labels=[label.name for label in node.labels.nodes],
            phase=phase,
            state="deleted" if node.trashed else node.state.name,
            owner=node.assignee.name if node.assignee and not node.assignee.is_me else "",
            priority=5 - int(node.priority) if node.priority else 0,  # 1 is urgent, 4 low, 0 none
            obstacle="" if phase == "closed" else self._waits_for(node),
        )

    def _waits_for(self, node: LinearIssue) -> str:
        if node.children.nodes:
            return "it has sub-issues"
        page = node.inverse_relations
        while True:
            for relation in page.nodes:
                if relation.type == "blocks" and not _is_closed(relation.issue):
                    return f"it waits for {relation.issue.identifier}"
            if not page.page_info.has_next_page:
                return ""
            after = page.page_info.end_cursor
            page = self._api.call("Relations", Relations, id=node.id, after=after).inverse_relations


def _is_closed(node: RelatedIssue) -> bool:
    return bool(node.trashed) or node.state.type in _CLOSED_TYPES


def _phase(node: LinearIssue) -> Phase:
    if _is_closed(node):
        return "closed"
    if node.state.type == "started":
        return "started"
    mine = node.assignee is not None and node.assignee.is_me
    return "ready" if mine and node.state.type == "unstarted" and not node.archived_at else "idle"
