"""Checks each configured source with a real round trip. Nothing is written to any of them."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator

from groundcrew.config.model import Config
from groundcrew.foundation import names, places
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.foundation.text import count, some_of
from groundcrew.setup import bundle_checks
from groundcrew.setup.checks import Check
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing, Source

_MALFORMED_SHOWN = 5
_SLUG_RULE = "They must differ in the letters a to z or in digits, and not only in case."


def examine(config: Config, only: str | None = None) -> list[Check]:
    backlog = Backlog(config)
    sources = backlog.sources
    if only is not None and only not in sources:
        known = ", ".join(sources) or "none"
        raise CrewError(f'{config.file} has no source named "{only}". Its sources: {known}.')
    chosen = [sources[only]] if only else list(sources.values())
    checks = [c for found in map_parallel(lambda s: list(_source(s)), chosen) for c in found]
    if only is None:
        checks += _names_alike(sources)
    if not sources:
        checks.append(Check("warn", "sources", "none is configured, so there will be no tasks."))
    if only is None:
        checks += map(bundle_checks.broken, backlog.broken_unused_bundles)
    return checks + list(_secrets_file())


def _source(source: Source) -> Iterator[Check]:
    label = source.label
    yield from bundle_checks.peculiarities(source)
    try:
        lacking = list(bundle_checks.lacking(source))
    except CrewError as error:
        yield Check("fail", label, str(error))
        return
    listing = source.poll()
    # A bundle may declare a secret that it can do without; only the round trip tells.
    for problem in lacking:
        yield Check("fail" if listing.error else "warn", label, problem)
    yield from bundle_checks.missing_programs(source, update=source.manifest.commands.update)
    if listing.error:
        yield Check("fail", label, f"list failed: {listing.error}")
    else:
        yield from _round_trip(source, listing, label)


def _names_alike(source_names: Iterable[str]) -> Iterator[Check]:
    for alike in _sharing_a_slug(source_names):
        detail = "give one slug, so their tasks of equal ids wait for each other."
        yield Check("warn", "sources", f"the names {some_of(alike)} {detail} {_SLUG_RULE}")


def _sharing_a_slug(texts: Iterable[str]) -> list[list[str]]:
    by_slug = defaultdict(list)
    for text in texts:
        by_slug[names.slug_of(text)].append(text)
    return [alike for alike in by_slug.values() if len(alike) > 1]


def _round_trip(source: Source, listing: Listing, label: str) -> Iterator[Check]:
    for task in listing.malformed[:_MALFORMED_SHOWN]:
        yield Check("warn", label, f"{task.task_id or 'a task'} is malformed: {task.problem}")
    if more := listing.malformed[_MALFORMED_SHOWN:]:
        yield Check("warn", label, f"and {len(more):,} more like that.")
    for alike in _sharing_a_slug(listing.tasks)[:_MALFORMED_SHOWN]:
        detail = "give one slug, so each waits until the one before is cleaned up."
        yield Check("warn", label, f"{some_of(alike)} {detail} {_SLUG_RULE}")
    facts = [f"it lists {count(len(listing.tasks), 'task')}"]
    if source.manifest.commands.get and (task_id := next(iter(listing.tasks), None)):
        try:
            if source.get(names.split_task_id(task_id)[1]) is None:
                raise CrewError("its answer holds no task")
        except CrewError as error:
            yield Check("fail", label, f"get failed for {task_id}, which it lists: {error}")
            return
        facts.append("get works")
    if source.read_only:
        facts.append("read-only")
    yield Check("ok", label, f"healthy: {', '.join(facts)}")


def _secrets_file() -> Iterator[Check]:
    file = places.secrets_file()
    if not file.exists():
        return
    mode = stat.S_IMODE(file.stat().st_mode)
    # A pod's secret is mounted so: it cannot be changed, and the pod's group reads it.
    is_mounted = os.statvfs(file).f_flag & os.ST_RDONLY and not mode & stat.S_IRWXO
    if mode != 0o600 and not is_mounted:
        yield Check("warn", "secrets", f"its mode is {mode:04o}, not 0600. Run: chmod 600 {file}")
