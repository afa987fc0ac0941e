"""Whether a worker is worth keeping. A restart cures no tracker or remote, so they do not count."""

from groundcrew.foundation import worker_lock
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Line
from groundcrew.sandbox.runners import runner
from groundcrew.session import presence

# These go on in threads of their own, whatever has become of the watcher.
_NO_SIGN_OF_LIFE = ("clone_started", "clone_finished", "clone_failed")


class Pulse:
    """It is the time of the lock's file, which takes no room on a full disk."""

    def __init__(self, lock: Lock) -> None:
        self.beat = lock.touch

    def hear(self, line: Line) -> None:
        """A tick that waits out one call after another is slow, and is not stuck."""
        if line["event"] not in _NO_SIGN_OF_LIFE:
            self.beat()


def check(patience: float) -> None:
    """Raises a CrewError that says what is wrong."""
    lock = Lock(worker_lock.NAME)
    still = lock.seconds_untouched()
    if still is None or not lock.is_held():
        raise CrewError("no worker is running. `crew worker` starts one.")
    if still > patience:
        raise CrewError(f"the worker is stuck: it has done nothing for {still:.0f} seconds.")
    presence.sessions()  # without tmux every tick fails, and still shows life
    runner.probe()
