"""The commands of the GitHub forge."""

from typing import Literal

from ...github.connection import connect
from ...kit.forge import Access, Listed, Opened, Proposal, PullRequest, Reference, Unreadable
from . import checks, pages, remarks, repos, selections, shapes
from .graph import Found, Graph
from .opening import Branch

# GitHub ends a request after ten seconds, long before its limit of 500,000 nodes is near.
_AT_ONCE = 25

_STATES: dict[str, Literal["open", "merged", "closed"]] = {
    "OPEN": "open",
    "MERGED": "merged",
    "CLOSED": "closed",
}
# It is UNKNOWN until GitHub has tried the merge, which being asked makes it do.
_CONFLICTS: dict[str, Literal["yes", "no"]] = {"CONFLICTING": "yes", "MERGEABLE": "no"}


class GitHub:
    def __init__(self) -> None:
        self._site = repos.site()
        self._client = connect()
        self._graph = Graph(self._client)

    def open(self, proposal: Proposal) -> Opened:
        repo = self._site.repo(proposal.remote)
        return Branch(self._graph, proposal, repo, repos.upstream_of(repo)).open()

    def look_at(self, wanted: list[Reference]) -> Listed:
        pulls, problems = self._read(wanted)
        repo_of = {key: self._upstream(wanted[key].remote) for key in pulls}
        writers = remarks.who_can_write(self._graph, [(repo_of[k], it) for k, it in pulls.items()])
        entries: list[PullRequest | Unreadable] = [
            _translate(it, pulls[key], writers[repo_of[key]])
            if key in pulls
            else Unreadable(it.remote, it.number, problems[key])
            for key, it in enumerate(wanted)
        ]
        return Listed(entries, self._graph.account)

    def log(self, pull_request: Reference, check_id: str) -> str:
        return checks.log(self._client, self._upstream(pull_request.remote), check_id)

    def probe(self, remotes: list[str]) -> Access:
        asked = [selections.access(self._upstream(remote)) for remote in remotes]
        answers = self._graph.ask(asked, shapes.Repository, at_once=_AT_ONCE)
        problems = zip(remotes, map(_problem_of_access, answers), strict=True)
        return Access(self._graph.account, {remote: it for remote, it in problems if it})

    def _upstream(self, remote: str) -> str:
        return repos.upstream_of(self._site.repo(remote))

    def _read(
        self, wanted: list[Reference]
    ) -> tuple[dict[int, shapes.PullRequest], dict[int, str]]:
        """Those that could be read and why the others could not, by their places in `wanted`."""
        own = {key: it for key, it in enumerate(wanted) if self._site.repo_of(it.remote)}
        elsewhere = "its remote is not on this GitHub"
        problems = {key: elsewhere for key in range(len(wanted)) if key not in own}
        asked = [
            selections.pull_request(self._upstream(it.remote), it.number) for it in own.values()
        ]
        answers = self._graph.ask(asked, shapes.OnePullRequest, at_once=_AT_ONCE)
        pulls = {}
        for key, found in zip(own, answers, strict=True):
            pull = found.value.pull_request if found.value else None
            # That it has ended is worth knowing, whatever else the token may not see.
            if pull and (pull.state != "OPEN" or not found.problem):
                pulls[key] = pull
            else:
                problems[key] = found.problem or "GitHub answered with nothing"
        still_open = {key: pull for key, pull in pulls.items() if pull.state == "OPEN"}
        problems |= pages.complete(self._graph, still_open)
        return {key: pull for key, pull in pulls.items() if key not in problems}, problems


def _translate(asked: Reference, pull: shapes.PullRequest, writers: remarks.Writers) -> PullRequest:
    reviews, comments = remarks.of(pull, writers)
    return PullRequest(
        asked.remote,
        asked.number,
        url=pull.url,
        state=_STATES[pull.state],
        head=pull.head_ref_oid,
        base=pull.base_ref_name,
        draft=pull.is_draft,
        merge_commit=pull.merge_commit.oid if pull.merge_commit else None,
        conflict=_CONFLICTS.get(pull.mergeable, "unknown") if pull.state == "OPEN" else "unknown",
        checks=checks.of(pull),
        reviews=reviews,
        comments=comments,
    )


def _problem_of_access(found: Found[shapes.Repository]) -> str | None:
    if found.value is None or found.problem:
        return found.problem or "GitHub answered with nothing"
    if found.value.is_archived:
        return "it is archived, so it takes no pull requests"
    if found.value.viewer_permission not in (*remarks.WRITING_ROLES, None):
        return "the token's account may not write to it, so only reviewers can be heard there"
    return None
