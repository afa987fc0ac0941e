"""What the steps need of the harness to read text in double quotes."""

from typing import TYPE_CHECKING

__all__ = ["QUOTED", "unquote"]

if TYPE_CHECKING:
    from harness.quoting import QUOTED, unquote
else:
    from crewspec.quoting import QUOTED, unquote
