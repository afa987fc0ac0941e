"""The night's thirty tasks, and a model that plays them out.

It finds its place from the conversation, so a resumed agent goes on and one that starts over shows.
"""

import math
import re
import threading
import time
from typing import NamedTuple

from crewspec.fakes.models.script import Refusal, Step
from crewspec.fakes.models.server import ModelServer

# Real tasks take many minutes. The shorter these are, the more each second of waiting weighs.
WORK_SECONDS = 60
LIMIT_SECONDS = 60
VERIFY = "grep -qx good result"
QUESTION = "Should the button be red or blue?"
CARRY_ON, REMINDER = "Carry on with the task", "Your turn ended"

# They go to claude and codex in turn.
PLOTS = [
    *("plain", "overload", "forgets", "fixes", "asks", "forgets"),
    *("overload", "plain", "limit", "never-done", "fixes", "plain"),
    *("plain", "asks", "overloads", "plain", "dialog", "overload"),
    *("never-done", "never-fixes", "forgets", "limit", "fixes", "forgets"),
    *("overload", "fixes", "plain", "plain", "plain", "plain"),
]
TASKS = {f"night{number:02}": plot for number, plot in enumerate(PLOTS)}
# What status has to say of those that cannot be delivered.
REASONS = {
    "asks": QUESTION,
    "dialog": QUESTION,
    "never-done": "after a reminder",
    "never-fixes": VERIFY,
}


class Exchange(NamedTuple):
    at: float
    api: str
    # `call`, or why the turn stopped: `overloaded`, `usage-limit`, `forgot` or `needs-person`.
    answer: str
    calls: int
    carry_ons: int
    reminders: int


class Night(ModelServer):
    def __init__(self):
        super().__init__()
        self.exchanges = {task: [] for task in TASKS}
        self.limits = {}  # by API: when it began, and when it resets
        self._overloaded_at = {}
        self._lock = threading.Lock()

    def answer(self, api, body):
        history = list(api.history(body))
        said = "\n".join(entry.text for entry in history if entry.kind == "user")
        named = re.search(r"working on task todo-txt:(night\d\d)", said)
        if not (named and api.is_turn(body)):
            return Step(say="A night's task")
        task, carry_ons, reminders = named[1], said.count(CARRY_ON), said.count(REMINDER)
        results = [entry.text for entry in history if entry.kind == "result"]
        with self._lock:
            step, answer = self._next(task, api.name, "\n".join(results), carry_ons, reminders)
            exchange = Exchange(time.time(), api.name, answer, len(results), carry_ons, reminders)
            self.exchanges[task].append(exchange)
        return step

    def _next(self, task, api, results, carry_ons, reminders):
        if "Verdict: ended" in results:
            return Step(say="That is all."), "call"
        plot, thirds = TASKS[task], results.count("Worked: 1")
        if refusal := self._refusal(task, api, carry_ons, has_begun=thirds > 0):
            return Step(refuse=refusal), refusal.why
        if thirds < 3:
            return _run(f"sleep {WORK_SECONDS / 3:g} && echo Worked: $((0 + 1))")
        if plot == "dialog" and api == "messages":
            return Step(ask=QUESTION), "needs-person"
        if plot in ("asks", "dialog"):
            return Step(say=QUESTION), "needs-person"
        if "Wrote: 1" not in results:
            return _commit("bad" if plot in ("fixes", "never-fixes") else "good", 1)
        if plot == "fixes" and "not delivered" in results and "Wrote: 2" not in results:
            return _commit("good", 2)
        if plot == "never-done" or (plot == "forgets" and not reminders):
            is_final = self._was_just_reminded(task, reminders)
            return Step(say="I think that is it."), "needs-person" if is_final else "forgot"
        if "has ended failed" in results:
            return Step(say="I give up."), "call"
        return _run('crew done --message "Done" && echo Verdict: "end"ed')

    def _refusal(self, task, api, carry_ons, *, has_begun):
        plot, now = TASKS[task] if has_begun else "plain", time.time()
        if plot == "limit":
            self.limits.setdefault(api, (now, math.ceil(now + LIMIT_SECONDS)))
        if api in self.limits and now < self.limits[api][1]:
            return Refusal("usage-limit", until=self.limits[api][1])
        times = {"overload": 1, "overloads": 2}.get(plot)
        if times and carry_ons < self._overloaded_at.setdefault(task, carry_ons) + times:
            return Refusal("overloaded")
        return None

    def _was_just_reminded(self, task, reminders):
        return reminders > self.exchanges[task][-1].reminders


def _run(command):
    return Step(run=command), "call"


def _commit(result, number):
    """Safe to repeat, should the reboot cut it short."""
    commit = f"git diff --cached --quiet || git commit -qm 'Make it {result}'"
    return _run(f"echo {result} > result; git add result; {commit}; echo Wrote: $((0 + {number}))")
