"""Checks each configured source with a real round trip. Nothing is written to any of them."""

import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator

from groundcrew.bundling.finding import Bundle, M
from groundcrew.config.model import Config
from groundcrew.foundation import names, places, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.foundation.text import count, some_of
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
        checks += map(_broken_bundle, backlog.broken_unused_bundles)
    return checks + list(_secrets_file())


def _source(source: Source) -> Iterator[Check]:
    label = f"source {source.name}"
    if source.bundle and source.bundle.overrides:
        yield Check("ok", label, f"{source.bundle.folder} overrides the package's bundle")
    if not source.settings.sandbox:
        yield Check("warn", label, 'its sandbox is off ("sandbox": false), so it runs unconfined.')
    try:
        lacking = list(_lacking(source))
    except CrewError as error:
        yield Check("fail", label, str(error))
        return
    listing = source.poll()
    # A bundle may declare a secret that it can do without; only the round trip tells.
    for problem in lacking:
        yield Check("fail" if listing.error else "warn", label, problem)
    for problem in _missing_programs(source):
        yield Check("fail", label, problem)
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


def _lacking(source: Source) -> Iterator[str]:
    manifest = source.manifest
    for name in manifest.secrets:
        if not source.environment.get(name):
            yield f"{name} is not set. Set it in your environment or in {places.secrets_file()}."
    for name, hint in manifest.setup.items():
        if name not in manifest.secrets and not source.environment.get(name):
            yield f'{name} is not set. Add it to the source\'s "environment": {hint}'


def _missing_programs(source: Source) -> Iterator[str]:
    assert source.bundle is not None
    for program in source.manifest.prerequisites:
        if not process.find_program(program, source.environment.get("PATH")):
            yield f"it needs {program}, which is not on PATH. Install it."
    # A read-only probe cannot try `update`, so at least see that it could start.
    if (update := source.manifest.commands.update) and source.bundle.origin == "user":
        file = source.bundle.folder / update
        if not process.find_program(str(file)):
            yield f"its update command, {file}, is missing or not executable."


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


def _broken_bundle(bundle: Bundle[M]) -> Check:
    unsupported = bundle.protocol_version is not None
    return Check("fail" if unsupported else "warn", f"bundle {bundle.name}", str(bundle.problem))


def _secrets_file() -> Iterator[Check]:
    file = places.secrets_file()
    if file.exists() and (mode := stat.S_IMODE(file.stat().st_mode)) != 0o600:
        yield Check("warn", "secrets", f"its mode is {mode:04o}, not 0600. Run: chmod 600 {file}")
