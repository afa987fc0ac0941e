"""Protocol 1 with this crew's additions. crew itself is more forgiving, but others need not be."""

from ..crew import protocol


class Manifest(protocol.Manifest):
    writable_paths: list[protocol.Text] = []
    extra_events: list[protocol.Text] = []


class UpdateResult(protocol.UpdateResult):
    ready: bool = True
