"""The configured forges, of which one that has met its rate limit is left alone until that ends."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from groundcrew.bundling.answers import BundleError
from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests.notes import Notes
from groundcrew.forges.forge import Forge, configured
from groundcrew.foundation import clock

# No forge's window is longer, so a wrong time in an answer cannot end the following for good.
_LONGEST_LIMIT_SECONDS = 2 * 3600


class Forges:
    def __init__(self, config: Config, notes: Notes) -> None:
        self.by_name = configured(config)
        self._limited_until = notes.limited_until

    @contextmanager
    def calling(self, name: str) -> Iterator[Forge]:
        if name not in self.by_name:
            raise BundleError(f'the config no longer has a forge named "{name}"')
        if (until := self._limited_until.get(name, 0)) > time.time():
            message = f"{name} is at its rate limit until {clock.local(until)}"
            raise BundleError(message, clock.stamp(until))
        self._limited_until.pop(name, None)
        try:
            yield self.by_name[name]
        except BundleError as error:
            if error.retry_at:
                latest = time.time() + _LONGEST_LIMIT_SECONDS
                self._limited_until[name] = min(clock.epoch(error.retry_at), latest)
            raise

    def serving(self, urls: list[str]) -> tuple[str, str] | None:
        """The first forge that calls one of them its own, and that one."""
        for name, forge in self.by_name.items() if urls else ():
            if own := forge.serves(urls):
                return name, own[0]
        return None
