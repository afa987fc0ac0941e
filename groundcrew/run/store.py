"""Run records on disk. Change one only while holding its `lock`."""

from pathlib import Path
from typing import Any

import msgspec

from groundcrew.foundation import clock, files, places
from groundcrew.foundation.locks import Lock
from groundcrew.run.record import Artifact, Event, Record


class Runs(msgspec.Struct, frozen=True):
    records: dict[str, Record]  # by slug
    unrecognized: list[str]  # names of files in the folder that are no v2 record


def folder() -> Path:
    return places.state_home() / "runs"


def path(slug: str) -> Path:
    return folder() / f"{slug}.json"


def lock(slug: str) -> Lock:
    """Covers the run's record, ledger, workspace and session."""
    return Lock(f"run-{slug}")


def load(slug: str) -> Record | None:
    return _read(str(folder()), slug)


def load_from(state_home: Path, slug: str) -> Record | None:
    return _read(str(state_home / folder().name), slug)


def is_changing(record: Record) -> bool:
    """Whether a command is at work on the run, or has changed it since it was read."""
    return lock(record.slug).is_held() or load(record.slug) != record


def load_all() -> Runs:
    runs, parent = Runs({}, []), str(folder())
    for name in files.names_in(folder()):
        slug = name.removesuffix(".json")
        if slug != name and (record := _read(parent, slug)):
            runs.records[slug] = record
        elif (folder() / name).exists():  # else it was cleaned up a moment ago
            runs.unrecognized.append(name)
    return runs


def save(record: Record) -> None:
    fields = msgspec.to_builtins(record)
    old = files.read_json(path(record.slug), dict[str, Any]) or {}
    fields |= _unknown(old, Record)
    for key, shape, identity in (("events", Event, "ts"), ("artifacts", Artifact, "locator")):
        for item, old_item in zip(fields[key], old.get(key, ()), strict=False):
            if item[identity] == old_item.get(identity):
                item |= _unknown(old_item, shape)
    files.write_json(path(record.slug), fields)


def delete(slug: str) -> None:
    path(slug).unlink(missing_ok=True)


def _read(parent: str, slug: str) -> Record | None:
    record = files.read_json(f"{parent}/{slug}.json", Record)
    if record is None or record.slug != slug or not record.events:
        return None
    if record.is_complete and record.outcome is None:
        return None
    return record if all(clock.is_stamp(event.ts) for event in record.events) else None


def _unknown(stored: dict[str, Any], shape: type[msgspec.Struct]) -> dict[str, Any]:
    """The keys that a later version, or another implementation, put there."""
    known = shape.__struct_encode_fields__
    return {key: value for key, value in stored.items() if key not in known}
