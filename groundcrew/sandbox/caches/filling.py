"""A hook's home: a new layer on those that its repo offers. The next task may get it too."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from groundcrew.foundation import placeholders, places, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log
from groundcrew.sandbox.caches import layers, store
from groundcrew.sandbox.caches.layers import Layer
from groundcrew.sandbox.runners import runner

# The later layers may together grow to the size of the first, or to this if it is more.
MIN_GROWTH_BYTES = 1_000_000_000


class NewLayer:
    def __init__(self, slug: str, repo: str, *, is_shared: bool) -> None:
        self._slug, self._repo, self._is_shared = slug, repo, is_shared
        self._is_kept = False
        self.folder = store.folder_of(os.urandom(8).hex())
        with store.lock():
            self._base = store.offered(repo)
            self._use(self._base)
        self.below = [str(store.folder_of(layer.name)) for layer in self._base]

    def keep(self) -> None:
        """For a hook that has passed."""
        self._is_kept = True
        try:
            placeholders.take_away(self.folder)
            untrusted.delete(places.beside_home(self.folder))
            if self._is_shared:
                self._share()
        except OSError as error:
            Log("sandbox").warn("cache_not_shared", f"cannot share {self.folder}: {error}")

    def close(self) -> None:
        """If the hook failed, the cache may be why, so the next task does without it."""
        if not self._is_kept:
            with store.lock(), suppress(OSError, CrewError):  # the hook's failure says more
                store.use(self._slug, self._repo, [])
                if self._is_shared and store.offered(self._repo) == self._base:
                    store.offer(self._repo, [])

    def _share(self) -> None:
        rest, entries = list(self._base), (new := layers.measure(self.folder)).entries
        # Each is left over twice as large as the one above it, so there are never many.
        while len(rest) > 1 and rest[0].entries <= 2 * entries:
            entries += rest[0].entries
            layers.absorb(self.folder, store.folder_of(rest.pop(0).name))
        stack = [new if rest == self._base else layers.measure(self.folder), *rest]
        with store.lock():
            self._use(rest)
            # Layers that were made side by side may disagree, as two copies of a database would.
            if store.offered(self._repo) == self._base:
                store.offer(self._repo, [] if _is_overgrown(stack) else stack)

    def _use(self, below: list[Layer]) -> None:
        store.use(self._slug, self._repo, [self.folder.name, *(layer.name for layer in below)])


@contextmanager
def new_layer(
    slug: str, clone: Path, task_home: Path, *, is_shared: bool
) -> Iterator[NewLayer | None]:
    """None where layers cannot be mounted. It `is_shared` only if no agent can steer the hook."""
    repo = store.key_of(clone)
    if not (store.offered(repo) or runner.can_layer(places.beside_home(task_home), store.root())):
        yield None
        return
    # Tasks that start together would each download everything, so one goes first. They wait for
    # that one alone, since a hook that hangs or fails would otherwise hold each up in turn.
    first = Lock(f"caches-{repo}")
    if is_shared and not store.offered(repo) and not first.acquire(wait=False):
        first.acquire()
        first.release()
    try:
        with closing(NewLayer(slug, repo, is_shared=is_shared)) as layer:
            yield layer
    finally:
        first.release()
        store.prune()


def _is_overgrown(stack: list[Layer]) -> bool:
    """Nothing tells which files are still needed, so the next task starts the cache afresh."""
    *later, first = stack
    return sum(layer.size for layer in later) > max(first.size, MIN_GROWTH_BYTES)
