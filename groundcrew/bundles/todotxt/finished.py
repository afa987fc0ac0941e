"""The ids of finished runs whose lines are not ticked off yet, as one empty file each.

An editor that saves a copy from before the claim drops both of crew's tags. The line then looks
new and gets the same id again, and only this memory keeps it from running a second time.
"""

import os
import re


class Finished:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def ids(self) -> set[str]:
        return set(os.listdir(self._folder)) if os.path.isdir(self._folder) else set()

    def add(self, task_id: str) -> None:
        if re.fullmatch("[a-z0-9-]{6,40}", task_id):  # no other could be a line's own name
            os.makedirs(self._folder, exist_ok=True)
            open(os.path.join(self._folder, task_id), "w").close()

    def discard(self, task_id: str) -> None:
        try:  # noqa: SIM105 - contextlib would slow every tick
            os.unlink(os.path.join(self._folder, task_id))
        except FileNotFoundError:
            pass
