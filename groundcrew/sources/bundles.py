"""A source's manifest, and where sources are found."""

import msgspec

from groundcrew.bundling.finding import Family, Needs
from groundcrew.foundation import places


class Commands(msgspec.Struct):
    list: str
    get: str | None = None
    update: str | None = None
    relieve: str | None = None


class Manifest(Needs):
    commands: Commands
    watch_paths: list[str] = []
    concurrent_updates: bool = False
    # Those that it takes besides the three that every `update` must.
    extra_events: list[str] = []


SOURCES = Family("source", Manifest, places.user_sources, places.shipped_bundles())
