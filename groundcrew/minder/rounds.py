"""The minder's duties. Each gets the config and a fresh snapshot, about once a second.

A duty has a thread of its own, so a slow one holds up only its own next round. It holds no lock:
before it changes a run, it takes the run's and checks that the snapshot is still true.
"""

from collections.abc import Callable
from functools import partial

from groundcrew.config.model import Config
from groundcrew.foundation.errors import describe
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job
from groundcrew.minder import limits
from groundcrew.minder.killings import Killings
from groundcrew.minder.nudging import nudge_agents
from groundcrew.minder.openings import Openings
from groundcrew.minder.tenure import Tenure
from groundcrew.notify import events
from groundcrew.run.snapshot import Snapshot, take_snapshot

Duty = Callable[[Config, Snapshot], None]

DUTIES: dict[str, Duty] = {
    "watch the agents": events.look,
    "limit memory": limits.Memory(),
    "limit minutes": limits.Minutes(),
    "limit tokens": limits.tokens,
    "keep the agents moving": nudge_agents,
    "look for openings": Openings(),
    "tell a kill from a shutdown": Killings(),
    "tell whether a task is still this machine's": Tenure(),
}


class Rounds:
    def __init__(self) -> None:
        self._under_way: dict[str, Job[None]] = {}
        self._complaints: dict[str, str] = {}

    def is_busy(self) -> bool:
        return not all(job.is_done() for job in self._under_way.values())

    def make(self, config: Config) -> None:
        self._attempt("look at the runs", lambda: self._hand_out(config, take_snapshot()))

    def _hand_out(self, config: Config, now: Snapshot) -> None:
        for name, duty in DUTIES.items():
            if name not in self._under_way or self._under_way[name].is_done():
                work = partial(duty, config, now)
                self._under_way[name] = Job(partial(self._attempt, name, work))

    def _attempt(self, name: str, work: Callable[[], None]) -> None:
        """A fault that lasts is logged once."""
        try:
            work()
        except Exception as error:  # the other duties must go on, whatever it is
            complaint = f"cannot {name}: {describe(error)}"
            if self._complaints.get(name) != complaint:
                Log("dispatch").warn("attention_failed", complaint)
            self._complaints[name] = complaint
        else:
            self._complaints.pop(name, None)
