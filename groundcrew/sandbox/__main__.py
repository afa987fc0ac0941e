"""Starts a task's supervisor: `python -m groundcrew.sandbox SLUG`."""

import os
import sys

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.start_up import import_msgspec_alone

if __name__ == "__main__":
    import_msgspec_alone()
    from groundcrew.sandbox.supervisor.main import supervise

    try:
        os._exit(supervise(sys.argv[1]))
    except (CrewError, OSError) as error:
        sys.exit(f"crew: {error}")
