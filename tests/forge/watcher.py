"""`crew start --watch`, killed again and again, and started anew each time."""

import os
import random
import signal
import subprocess
import threading
import time
from contextlib import suppress

_LONGEST_LIVES = (1.5, 1.5, 8)  # in seconds
_ONE_WHOLE_LIFE_IN, _WHOLE_LIFE_SECONDS = 12, 4
_GLANCE_SECONDS = 0.003


class KilledWatcher:
    """Most of a watcher's life is idle, so a kill also comes just after it has done something.

    The seed fixes the delays and the ways of killing. What they hit depends on the machine too.
    """

    def __init__(self, world, seed):
        self._world, self._seed = world, seed + 1000 * int(os.environ.get("FORGE_SEED", 0))
        self._random = random.Random(self._seed)
        self._output = world.root / "watcher.log"
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._keep_killing)
        self._ends = []

    def __enter__(self):
        self._start()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def summary(self):
        return f"seed {self._seed}: the watcher was killed {len(self._ends)} times"

    def check(self):
        output, expect = self._output.read_text(), self._world.expect
        expect.now("no traceback from the watcher", output, "Traceback" not in output)
        only_killed = set(self._ends) == {-signal.SIGKILL}
        expect.now("kills, and no watcher that ended by itself", (self._ends, output), only_killed)

    def _start(self):
        world = self._world
        with self._output.open("ab") as output:
            self._process = subprocess.Popen(
                [*world.crew.command, *world.operations.start(watch=True)],
                cwd=world.home,
                env=world.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def _keep_killing(self):
        while True:
            self._let_it_live()
            # Alone, it leaves its git or its bundle to carry on beside the next watcher.
            with suppress(ProcessLookupError):
                self._random.choice([os.kill, os.killpg])(self._process.pid, signal.SIGKILL)
            self._ends.append(self._process.wait())
            if self._stop.is_set():
                return
            self._start()

    def _let_it_live(self):
        # Some lives are whole, or on a slow machine each kill would come before the launch.
        if len(self._ends) % _ONE_WHOLE_LIFE_IN == _ONE_WHOLE_LIFE_IN - 1:
            self._stop.wait(_WHOLE_LIFE_SECONDS)
            return
        end = time.monotonic() + self._random.uniform(0.1, self._random.choice(_LONGEST_LIVES))
        changes_left, delay = self._random.randint(2, 4), self._random.expovariate(30)
        before = self._signs_of_work()
        while time.monotonic() < end and not self._stop.wait(_GLANCE_SECONDS):
            if (now := self._signs_of_work()) != before:
                before, changes_left = now, changes_left - 1
            if not changes_left:
                time.sleep(delay)
                return

    def _signs_of_work(self):
        """A record is replaced whole, which moves the time of its folder."""
        runs = self._world.places.runs
        return runs.exists() and runs.stat().st_mtime_ns, self._output.stat().st_size
