"""What the entry points do to start quickly."""

import sys


def import_msgspec_alone() -> None:
    """msgspec loads `typing_extensions` if it can, though from 3.11 it needs none of it."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        import msgspec  # noqa: F401

        del sys.modules["typing_extensions"]
