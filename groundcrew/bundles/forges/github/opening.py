"""Finds the pull request of a branch, or makes it."""

from ...kit.forge import Opened, Proposal
from ...kit.protocol import RateLimited, SourceError
from . import selections, shapes
from .graph import Graph

_LONGEST_TITLE = 256
_LONGEST_BODY = 65_536


class Branch:
    """`repo` has the branch and `upstream` gets the pull request. They differ only for a fork."""

    def __init__(self, graph: Graph, proposal: Proposal, repo: str, upstream: str) -> None:
        self._graph, self._proposal = graph, proposal
        self._repos = list(dict.fromkeys([repo, upstream]))

    def open(self) -> Opened:
        own, upstream = self._look()
        if existing := self._existing(own, upstream):
            return self._adopt(existing)
        try:
            return self._create(own, upstream)
        except RateLimited:
            raise
        except SourceError as error:
            # Its answer may have been lost, or the agent may have been a moment faster.
            if existing := self._existing(*self._look()):
                return self._adopt(existing)
            where = f"{self._proposal.branch} in {upstream.name_with_owner}"
            raise SourceError(f"cannot open a pull request for {where}: {error}") from None

    def _look(self) -> tuple[shapes.OfBranch, shapes.OfBranch]:
        asked = [selections.branch(repo, self._proposal.branch) for repo in self._repos]
        seen = []
        for found in self._graph.ask(asked, shapes.OfBranch, at_once=2):
            if found.value is None or found.problem:
                raise SourceError(found.problem or "GitHub answered with nothing")
            seen.append(found.value)
        return seen[0], seen[-1]

    def _existing(self, own: shapes.OfBranch, upstream: shapes.OfBranch) -> shapes.Candidate | None:
        """Anyone's fork may have a branch of this name, and so may a run that is long over."""
        wanted = self._proposal
        fitting = [
            it
            for it in upstream.pull_requests.entries
            if it.head_repository == shapes.Node(own.id)
            and (it.state == "OPEN" or it.head_ref_oid == wanted.commit)
        ]
        fitting.sort(key=lambda it: (it.state != "OPEN", it.base_ref_name != wanted.base))
        return next(iter(fitting), None)

    def _adopt(self, found: shapes.Candidate) -> Opened:
        base = self._proposal.base
        if self._proposal.retarget and found.state == "OPEN" and found.base_ref_name != base:
            self._graph.change(selections.RETARGET, {"id": found.id, "base": base}, shapes.Changed)
        return Opened(found.number, found.url)

    def _create(self, own: shapes.OfBranch, upstream: shapes.OfBranch) -> Opened:
        wanted = self._proposal
        owner = "" if own.id == upstream.id else f"{own.name_with_owner.partition('/')[0]}:"
        values = {
            "repo": upstream.id,
            "headRepo": own.id,
            "head": owner + wanted.branch,
            "base": wanted.base,
            "title": " ".join(wanted.title.split())[:_LONGEST_TITLE] or wanted.branch,
            "body": wanted.body[:_LONGEST_BODY],
        }
        made = self._graph.change(selections.CREATE, values, shapes.Changed).pull_request
        return Opened(made.number, made.url, created=True)
