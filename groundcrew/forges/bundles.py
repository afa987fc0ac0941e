"""A forge's manifest, and where forges are found."""

import msgspec

from groundcrew.bundling.finding import Family, Needs
from groundcrew.foundation import places


class Commands(msgspec.Struct):
    serves: str
    open: str
    list: str
    log: str | None = None
    probe: str | None = None


class Manifest(Needs):
    commands: Commands


FORGES = Family("forge", Manifest, places.user_forges, places.shipped_bundles() / "forges")
