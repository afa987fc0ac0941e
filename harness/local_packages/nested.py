"""Looking into a parsed manifest."""

from collections.abc import Mapping, Sequence
from typing import Any


def value_at(value: Any, path: Sequence[str]) -> Any:
    """What these keys lead to, or `None`."""
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
