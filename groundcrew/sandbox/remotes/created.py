"""The branches that a task has created at each remote. They are remembered until its cleanup."""

from collections.abc import Collection

from groundcrew.foundation import names
from groundcrew.foundation.locks import Lock
from groundcrew.git import private as stored
from groundcrew.sandbox.remotes.own import Remote
from groundcrew.sandbox.remotes.urls import Place


def at(remote: Remote) -> set[str]:
    return at_place(remote.private, remote.place)


def at_place(private: stored.PrivateRepo, place: Place) -> set[str]:
    return set(_all(private).branches.get(place.name, []))


def note(remote: Remote, *, made: Collection[str] = (), gone: Collection[str] = ()) -> None:
    if not (made or gone):
        return
    file = remote.private.home / stored.CREATED
    with Lock(f"created-{names.file_stem(str(file))}"):
        created = _all(remote.private)
        created.branches[remote.place.name] = sorted(at(remote).union(made).difference(gone))
        stored.write(file, created)


def _all(private: stored.PrivateRepo) -> stored.Created:
    """If the file is lost, the task has created nothing."""
    return stored.read(private.home / stored.CREATED, stored.Created) or stored.Created()
