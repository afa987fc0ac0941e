"""Fetches the rest of every list that did not fit its first page, for all pull requests at once."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from . import selections, shapes
from .graph import Graph
from .shapes import Page

_MOST_PAGES = 20
_AT_ONCE = 25
_ENTRIES: dict[str, Any] = {
    "Checks": shapes.CheckRun | shapes.StatusContext,
    "Reviews": shapes.PullRequestReview,
    "Threads": shapes.PullRequestReviewThread,
    "LineComments": shapes.PullRequestReviewComment,
    "Comments": shapes.IssueComment,
}


class _List(NamedTuple):
    fragment: str
    owner_id: str
    page: Page[Any]


def complete(graph: Graph, pulls: Mapping[int, shapes.PullRequest]) -> dict[int, str]:
    """Adds to their pages. Gives the reason for each that could not be read whole."""
    problems: dict[int, str] = {}
    for pages_read in range(1, _MOST_PAGES + 1):
        unfinished = [
            (key, it)
            for key, pull in pulls.items()
            for it in _lists(pull)
            if it.page.page_info.has_next_page and key not in problems
        ]
        if not unfinished or pages_read == _MOST_PAGES:
            break
        asked = [
            selections.next_page(it.fragment, it.owner_id, it.page.page_info.end_cursor)
            for _, it in unfinished
        ]
        answers = graph.ask(asked, shapes.NextPage, at_once=_AT_ONCE)
        for (key, it), found in zip(unfinished, answers, strict=True):
            if found.value is None or found.problem:
                problems[key] = found.problem or "it changed while it was being read"
            else:
                _extend(it, found.value.page)
    too_long = f"it has more than {_MOST_PAGES} pages of checks, reviews or comments"
    return {key: too_long for key, _ in unfinished} | problems


def _extend(it: _List, more: Page[object]) -> None:
    it.page.nodes += [msgspec.convert(node, _ENTRIES[it.fragment]) for node in more.entries]
    it.page.page_info = more.page_info


def _lists(pull: shapes.PullRequest) -> Iterator[_List]:
    if rollup := pull.rollup:
        yield _List("Checks", rollup.id, rollup.contexts)
    if pull.reviews:
        yield _List("Reviews", pull.id, pull.reviews)
    yield _List("Comments", pull.id, pull.comments)
    yield _List("Threads", pull.id, pull.review_threads)
    for thread in pull.review_threads.entries:
        yield _List("LineComments", thread.id, thread.comments)
