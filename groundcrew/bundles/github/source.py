"""GitHub Issues as a task source."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TypeVar
from urllib.parse import quote

from ..kit import http, ids
from ..kit.claims import Claim
from ..kit.comment import Comment, mark_of
from ..kit.issue import Issue, Phase
from ..kit.protocol import Gone, SourceError, setting
from ..kit.rounds import Remark
from ..kit.service import Stage, without_gaps
from ..kit.tracker import Tracker
from . import connection
from .shapes import GitHubIssue, Label, PostedComment, User

T = TypeVar("T")

_STAGE_LABELS: dict[Stage, tuple[str, str]] = {
    "claimed": ("GITHUB_IN_PROGRESS_LABEL", "crew:in-progress"),
    "delivered": ("GITHUB_DELIVERED_LABEL", "crew:delivered"),
    "failed": ("GITHUB_FAILED_LABEL", "crew:failed"),
    "stopped": ("GITHUB_STOPPED_LABEL", "crew:stopped"),
}
_PRIORITY_LABELS = (
    "P0|priority:critical|priority:urgent, P1|priority:high, P2|priority:medium, P3|priority:low"
)
_REPO = re.compile(r"(?:https://[^/]+/)?([\w-]+/(?!\.+$)[\w.-]+?)(?:\.git)?/?(?:=(.+))?", re.ASCII)
_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")
_LABELLED = "labelled "
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')


class GitHub(Tracker):
    def __init__(self) -> None:
        super().__init__("GITHUB")
        self._version = connection.api_version()
        self._client = connection.connect()
        self._clones = parse_repos(http.required("GITHUB_REPOS"))
        self._assignees: dict[str, list[str]] = {}
        self._is_assignable = cache(self._ask_if_assignable)
        self._namesakes = ids.namesakes(self._clones)
        self._labels = {stage: setting(*label) for stage, label in _STAGE_LABELS.items()}
        levels = setting("GITHUB_PRIORITY_LABELS", _PRIORITY_LABELS).split(",")
        self._priorities = {
            _loosely(label): len(levels) - index
            for index, level in enumerate(levels)
            for label in level.split("|")
        }

    def survey(self, claims: list[Claim]) -> Iterator[Issue]:
        seen = set()
        for repo in self._clones:
            for raw in self._open(repo, assignee=self._me):
                issue = self._issue(repo, raw, self._me)
                seen.add(issue.ref)
                yield issue
        # A claimed issue costs a request of its own only once it has left the list above.
        for claim in claims:
            if claim.ref not in seen and not claim.closed:
                try:
                    yield self._read(*claim.ref.split("#"))
                except http.Refused:
                    continue  # deleted, or out of this token's reach

    def fetch(self, name: str) -> Issue:
        """Takes `acme/api#12`, or `api#12` or `12` where only one repo fits."""
        hint, _, number = ids.plain(name).casefold().rpartition("#")
        repos = self._repos_called(hint)
        if len(repos) != 1 or not re.fullmatch("[0-9]+", number):
            example = f"{next(iter(self._clones))}#12"
            raise SourceError(f"{name} is not an issue of one of GITHUB_REPOS, such as {example}")
        try:
            return self._read(repos[0], number)
        except http.Refused as refusal:
            # A 404 may only be a token that needs renewing, and issues can be turned on again.
            if refusal.status == 410 and "disabled" not in str(refusal):
                raise Gone(f"{repos[0]}#{number} was deleted") from None
            raise

    def id_meant(self, name: str, written_in: Issue) -> str:
        hint, sign, number = name.rpartition("#")
        repos = self._repos_called((hint or written_in.ref.partition("#")[0]).casefold())
        return f"{repos[0]}#{number}" if sign and len(repos) == 1 else name

    def _repos_called(self, hint: str) -> list[str]:
        return [r for r in self._clones if hint in ("", r.casefold(), r.casefold().split("/")[1])]

    def move(self, issue: Issue, stage: Stage) -> None:
        wanted, path = self._labels[stage], f"{_path(issue)}/labels"
        advice = f"let GITHUB_TOKEN write issues, or set {_STAGE_LABELS[stage][0]}"
        try:
            response = self._client.request(
                "POST", path, body={"labels": [wanted]}, repeatable=True
            )
        except http.Refused as refusal:
            raise http.Refused(f'cannot add the label "{wanted}"; {advice} ({refusal})') from None
        labels = self._client.decode(response, list[Label])
        if wanted.casefold() not in [label.name.casefold() for label in labels]:
            raise http.Refused(f'GitHub dropped the label "{wanted}"; create it, {advice}')
        for label in self._stage_labels(issue.labels):
            if label.casefold() != wanted.casefold():
                self._remove_label(f"{path}/{quote(label, safe='')}")

    def close(self, issue: Issue) -> None:
        body = {"state": "closed", "state_reason": "completed"}
        self._client.request("PATCH", _path(issue), body=body, repeatable=True)

    def is_in_progress(self, issue: Issue) -> bool:
        labels = [label.casefold() for label in self._stage_labels(issue.labels)]
        return issue.phase != "closed" and labels == [self._labels["claimed"].casefold()]

    def put_back(self, issue: Issue, state: str) -> None:
        for stage, label in self._labels.items():
            if state.casefold() == (_LABELLED + label).casefold():
                self.move(issue, stage)
                return
        for label in self._stage_labels(issue.labels):
            self._remove_label(f"{_path(issue)}/labels/{quote(label, safe='')}")

    def maybe_claimed(self) -> Iterator[Issue]:
        me = self._me
        for repo in self._clones:
            in_progress = self._open(repo, labels=self._labels["claimed"])
            for raw in (*in_progress, *self._open(repo, assignee=me)):
                if raw.comments != 0:
                    yield self._issue(repo, raw, me)

    def remarks(self, issue: Issue) -> list[Remark]:
        path = f"{_path(issue)}/comments"  # they come by ascending id
        found = without_gaps(lambda: list(self._by_page(path, list[PostedComment])))
        crews = [raw for raw in found if mark_of(raw.body)]
        return [Remark(str(raw.id), raw.body, self._is_by_member(raw, issue)) for raw in crews]

    def _is_by_member(self, raw: PostedComment, issue: Issue) -> bool:
        if raw.author_association in _MEMBERS:
            return True
        if raw.user is None:
            return False
        login, repo = raw.user.login, issue.ref.partition("#")[0]
        return login in (self._me, *self._assignees[issue.ref]) or self._is_assignable(repo, login)

    def _ask_if_assignable(self, repo: str, login: str) -> bool:
        """To many tokens, a private member of the organization looks like an outsider."""
        try:
            path = f"/repos/{repo}/assignees/{quote(login, safe='')}"
            self._client.request("GET", path, repeatable=True)
        except http.Refused as refusal:
            if refusal.status != 404:
                raise
            return False
        return True

    def delete_comment(self, issue: Issue, comment_id: str) -> None:
        path = f"/repos/{issue.ref.partition('#')[0]}/issues/comments/{comment_id}"
        self._client.request("DELETE", path, repeatable=True)

    def post(self, issue: Issue, comment: Comment) -> None:
        body = {"body": comment.markdown()}
        self._client.request("POST", f"{_path(issue)}/comments", body=body, repeatable=False)

    @cached_property
    def _me(self) -> str:
        """Asked first: a 410 here can only be about the API's version, never about an issue."""
        try:
            return self._client.get("/user", User).login
        except http.Refused as refusal:
            if refusal.status != 410:
                raise
            raise SourceError(
                f"GitHub has retired version {self._version} of its API; upgrade crew, or set "
                "GITHUB_API_VERSION to a later one"
            ) from None

    def _open(self, repo: str, **which: str) -> Iterator[GitHubIssue]:
        query = {**which, "state": "open", "sort": "created", "direction": "asc"}
        try:
            found = self._pages(f"/repos/{repo}/issues", list[GitHubIssue], **query)
            yield from (raw for raw in found if raw.pull_request is None)
        except http.Refused as refusal:
            raise SourceError(
                f"cannot read {repo}; check GITHUB_REPOS and what GITHUB_TOKEN may see ({refusal})"
            ) from None

    def _read(self, repo: str, number: str) -> Issue:
        me = self._me
        raw = self._client.get(f"/repos/{repo}/issues/{number}", GitHubIssue)
        if raw.pull_request is not None:
            raise http.Refused(f"{repo}#{number} is a pull request, not an issue")
        raw.number = int(number)  # a transferred issue answers with its new number
        return self._issue(repo, raw, me)

    def _pages(self, path: str, shape: type[list[T]], **query: str) -> Iterator[T]:
        for page in self._by_page(path, shape, **query):
            yield from page

    def _by_page(self, path: str, shape: type[list[T]], **query: str) -> Iterator[list[T]]:
        client = self._client
        response = client.request("GET", path, query={**query, "per_page": 100}, repeatable=True)
        while True:
            yield client.decode(response, shape)
            link = _NEXT_PAGE.search(response.headers.get("link", ""))
            if not link:
                return
            response = client.checked(client.send("GET", link[1], None, repeatable=True))

    def _remove_label(self, path: str) -> None:
        try:
            self._client.request("DELETE", path, repeatable=True)
        except http.Refused as refusal:
            if refusal.status != 404:
                raise

    def _stage_labels(self, labels: list[str]) -> list[str]:
        ours = {label.casefold() for label in self._labels.values()}
        return [label for label in labels if label.casefold() in ours]

    def _issue(self, repo: str, raw: GitHubIssue, me: str) -> Issue:
        labels = [label if isinstance(label, str) else label.name for label in raw.labels]
        assignees = [user.login for user in raw.assignees or []]
        mine = me in assignees
        phase: Phase = "ready" if mine else "idle"
        state = raw.state
        if raw.state == "closed":
            phase = "closed"
        elif stages := self._stage_labels(labels):
            phase, state = "started", _LABELLED + stages[0]
        issue = Issue(
            id=ids.distinct(f"{repo}#{raw.number}", repo in self._namesakes),
            ref=f"{repo}#{raw.number}",
            title=raw.title,
            description=raw.body or "",
            url=raw.html_url,
            labels=labels,
            phase=phase,
            state=state,
            owner="" if mine else ", ".join(assignees),
            priority=max((self._priorities.get(_loosely(label), 0) for label in labels), default=0),
            default_repo=self._clones.get(repo, ""),
            may_have_comments=raw.comments != 0,
        )
        self._assignees[issue.ref] = assignees
        if phase == "ready" and self.agents(labels) and self._has_open_blocker(issue, raw):
            issue.obstacle = "it waits for an open issue"
        return issue

    def _has_open_blocker(self, issue: Issue, raw: GitHubIssue) -> bool:
        if raw.issue_dependencies_summary:
            return raw.issue_dependencies_summary.blocked_by > 0
        try:
            blockers = self._pages(f"{_path(issue)}/dependencies/blocked_by", list[GitHubIssue])
            return any(blocker.state == "open" for blocker in blockers)
        except http.Refused as refusal:
            if refusal.status != 404:  # an Enterprise Server that has no dependencies
                raise
            return False


def parse_repos(text: str) -> dict[str, str]:
    """Each `owner/name[=clone]` and its clone, by default the folder that `git clone` makes."""
    clones: dict[str, str] = {}
    for entry in re.findall(r"[^\s,]+", text) or [text]:
        match = _REPO.fullmatch(entry)
        if not match:
            raise SourceError(f'GITHUB_REPOS has "{entry}"; write owner/name, separated by commas')
        clones[match[1]] = match[2] or ""
    uses = Counter(repo.split("/")[1] for repo in clones)
    for repo, clone in clones.items():
        name = repo.split("/")[1]
        clones[repo] = clone or (name if uses[name] == 1 else repo)
    return clones


def _path(issue: Issue) -> str:
    return "/repos/" + issue.ref.replace("#", "/issues/")


def _loosely(label: str) -> str:
    """`Priority: High` and `priority/high` are one label."""
    return re.sub(r"[\s:/_-]+", "", label.casefold())
