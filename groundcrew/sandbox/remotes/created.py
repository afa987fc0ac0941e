"""The branches that a task has created at each remote. They are remembered until its cleanup."""

from collections.abc import Collection

from groundcrew.foundation import names
from groundcrew.foundation.locks import Lock
from groundcrew.git import private as stored
from groundcrew.sandbox.remotes.own import Remote


def at(remote: Remote) -> set[str]:
    return set(_all(remote).branches.get(remote.place.name, []))


def note(remote: Remote, *, made: Collection[str] = (), gone: Collection[str] = ()) -> None:
    if not (made or gone):
        return
    file = remote.private.home / stored.CREATED
    with Lock(f"created-{names.file_stem(str(file))}"):
        created = _all(remote)
        created.branches[remote.place.name] = sorted(at(remote).union(made).difference(gone))
        stored.write(file, created)


def _all(remote: Remote) -> stored.Created:
    """If the file is lost, the task has created nothing."""
    return stored.read(remote.private.home / stored.CREATED, stored.Created) or stored.Created()
