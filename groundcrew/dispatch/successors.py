"""Notes, in the records of the tasks that build on a branch, what has become of that branch."""

import msgspec

from groundcrew.foundation.errors import CrewError
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.run.stacking import Base


def tell(parent: Record) -> None:
    """The caller holds the parent's lock. Raises if one of them is busy, after telling the rest."""
    busy = []
    for seen in store.load_all().records.values():
        if _in_light_of(parent, seen) == seen.bases:
            continue
        lock = store.lock(seen.slug)
        if not lock.acquire(wait=False):
            busy.append(seen.task_id)
            continue
        try:
            if child := store.load(seen.slug):
                child.bases = _in_light_of(parent, child)
                store.save(child)
        finally:
            lock.release()
    if busy:
        raise CrewError(f"{', '.join(busy)} builds on it and is busy; the next tick tries again.")


def _in_light_of(parent: Record, child: Record) -> dict[str, Base]:
    bases = dict(child.bases)
    for repo, base in child.bases.items():
        if base.branch != parent.branch:
            continue
        merged, rebased = (parent.merged or {}).get(repo), parent.rebased.get(repo)
        if merged and merged != base.merged:
            bases[repo] = msgspec.structs.replace(base, merged=merged, failed_rebases=0)
        elif rebased and not merged and rebased.new not in base.commits:
            bases[repo] = msgspec.structs.replace(base, moved_to=rebased.new, failed_rebases=0)
    return bases
