"""Requests to Gitea, and its paging."""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

from ...kit.http import USUAL_WAIT_SECONDS, Client, Response, retry_after, token
from .site import root

T = TypeVar("T")
Page = TypeVar("Page")

PAGE_SIZE = 50
_SECRET = "GITEA_TOKEN"


def _rate_limit(response: Response) -> float | None:
    """Gitea has no limit of its own, but a proxy in front of it may."""
    if response.status != 429:
        return None
    wait = retry_after(response)
    return USUAL_WAIT_SECONDS if wait is None else wait


class Api(Client):
    def __init__(self, path: str = "/api/v1") -> None:
        super().__init__(
            "Gitea",
            root() + path,
            headers={"Authorization": f"token {token(_SECRET)}"},
            secret_variable=_SECRET,
            rate_limit=_rate_limit,
        )

    def pages(
        self, path: str, shape: type[Page], items: Callable[[Page], list[T]], **query: str
    ) -> Iterator[list[T]]:
        """A site may cut pages shorter than we ask, so a short one is not always the last."""
        seen = 0
        for number in itertools.count(1):
            asked: dict[str, str | int] = {**query, "limit": PAGE_SIZE, "page": number}
            response = self.request("GET", path, query=asked, repeatable=True)
            page = items(self.decode(response, shape))
            yield page
            seen += len(page)
            total = response.headers.get("x-total-count", "")
            if not page or (total.isdecimal() and seen >= int(total) and len(page) < PAGE_SIZE):
                return

    def every(self, path: str, shape: type[list[T]], **query: str) -> Iterator[T]:
        return itertools.chain.from_iterable(self.pages(path, shape, list, **query))
