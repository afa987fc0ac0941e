"""Steps for any command-line program: its files, environment, output and terminal."""

from typing import TYPE_CHECKING

__all__ = ["World", "data", "doc_string_text", "matchers", "ports", "regexes"]

if TYPE_CHECKING:
    from harness.world import data, matchers, ports, regexes
    from harness.world.expectations import doc_string_text
    from harness.world.world import World
else:
    from crewspec.world import data, matchers, ports, regexes
    from crewspec.world.expectations import doc_string_text

    World = object
