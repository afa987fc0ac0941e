"""Starts a task's supervisor: `python -m groundcrew.sandbox SLUG`."""

import os
import sys

from groundcrew.errors import CrewError

if __name__ == "__main__":
    # msgspec loads this if it is installed, and needs none of it: a sixth of the start-up.
    sys.modules["typing_extensions"] = None  # type: ignore[assignment]
    from groundcrew.sandbox.supervisor import supervise

    try:
        os._exit(supervise(sys.argv[1]))
    except (CrewError, OSError) as error:
        sys.exit(f"crew: {error}")
