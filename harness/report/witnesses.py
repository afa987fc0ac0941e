"""The modules by which packs tell a report what happened in their part of a world."""

from importlib import import_module
from types import ModuleType

import pytest

from ..gherkin.collection import packs_of


def witnesses_of(item: pytest.Item) -> list[ModuleType]:
    return [import_module(pack.witness) for pack in packs_of(item).values() if pack.witness]
