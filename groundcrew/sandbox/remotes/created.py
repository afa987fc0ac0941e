"""The branches that a task has created at each remote, and where its pushes left each.

They are remembered until its cleanup.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from groundcrew.foundation import names
from groundcrew.foundation.locks import Lock
from groundcrew.git import private as stored
from groundcrew.sandbox.remotes.own import Remote
from groundcrew.sandbox.remotes.rule import Update
from groundcrew.sandbox.remotes.urls import Place


def at(remote: Remote) -> dict[str, str]:
    """Each with the commit that the task last pushed to it."""
    made = at_place(remote.private, remote.place)
    return {ref: commit for ref, commit in last_pushed(remote).items() if ref in made}


def at_place(private: stored.PrivateRepo, place: Place) -> set[str]:
    return set(_all(private).branches.get(place.name, []))


def last_pushed(remote: Remote) -> dict[str, str]:
    return _all(remote.private).commits.get(remote.place.name, {})


def note(remote: Remote, accepted: Iterable[Update]) -> None:
    with _changing(remote) as (branches, commits):
        for update in accepted:
            if update.deletes:
                branches.discard(update.ref)
                commits.pop(update.ref, None)
                continue
            commits[update.ref] = update.new
            if update.creates:
                branches.add(update.ref)


def give_up(remote: Remote, left_at: Mapping[str, str]) -> None:
    """Those that somebody else has moved or deleted, unless the task has pushed there since."""
    if left_at:
        with _changing(remote) as (branches, commits):
            branches.difference_update(ref for ref in left_at if commits.get(ref) == left_at[ref])


@contextmanager
def _changing(remote: Remote) -> Iterator[tuple[set[str], dict[str, str]]]:
    file, place = remote.private.home / stored.CREATED, remote.place.name
    with Lock(f"created-{names.file_stem(str(file))}"):
        created = _all(remote.private)
        branches = set(created.branches.get(place, []))
        yield branches, created.commits.setdefault(place, {})
        created.branches[place] = sorted(branches)
        stored.write(file, created)


def _all(private: stored.PrivateRepo) -> stored.Created:
    """If the file is lost, the task has created nothing."""
    return stored.read(private.home / stored.CREATED, stored.Created) or stored.Created()
