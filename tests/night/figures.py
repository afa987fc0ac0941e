"""What the night came to, by the model's clock and the times in the records, not by crew's word."""

from bisect import bisect_right
from collections import Counter
from datetime import datetime
from itertools import pairwise

STEP_SECONDS = 0.05
BUSY = ("starting", "working")


def timeline(record, exchanges, reboot_at):
    """Each moment at which a task came into another state."""
    moments = [(0, "queued")]
    for event in record["events"]:
        state = {"claimed": "starting", "resumed": "starting", "completed": "over"}
        if event["event"] in state:
            moments.append((datetime.fromisoformat(event["ts"]).timestamp(), state[event["event"]]))
    for exchange, following in zip(exchanges, [*exchanges[1:], None], strict=True):
        cli_retries = following and _prompts(following) == _prompts(exchange)
        is_working = exchange.answer == "call" or cli_retries
        moments.append((exchange.at, "working" if is_working else exchange.answer))
    moments.sort()
    ended = next((at for at, state in moments if state == "over"), float("inf"))
    moments = [moment for moment in moments if moment[0] <= ended]
    if state_at(moments, reboot_at) in BUSY:
        moments = sorted([*moments, (reboot_at, "rebooted")])
    return moments


def state_at(moments, at):
    return moments[bisect_right(moments, at, key=lambda moment: moment[0]) - 1][1]


def slot_seconds(timelines, could_run, slots, began, ended):
    """Seconds of slots by what they were doing, or by what a task that could have run waited on."""
    seconds = Counter()
    for step in range(int((ended - began) / STEP_SECONDS)):
        at = began + step * STEP_SECONDS
        states = {task: state_at(moments, at) for task, moments in timelines.items()}
        busy = [state for state in states.values() if state in BUSY]
        ready = [state for task, state in states.items() if could_run(task, state, at)]
        ready.sort(key=lambda state: state == "queued")
        for state in (*busy, *ready[: max(slots - len(busy), 0)]):
            seconds[state] += STEP_SECONDS
        seconds["beyond the slots"] += max(len(busy) - slots, 0) * STEP_SECONDS
    return seconds


def repeats(record, exchanges, reboot_at):
    """Whatever happened more often than it had cause to."""
    if [event["event"] for event in record["events"]].count("claimed") != 1:
        yield "was claimed twice"
    for earlier, later in pairwise(exchanges):
        if earlier.calls and not later.calls:
            yield "began again"
        rebooted = earlier.at < reboot_at < later.at
        if later.carry_ons - earlier.carry_ons > rebooted + (
            earlier.answer in ("overloaded", "usage-limit")
        ):
            yield 'had a "carry on" too many'
        if later.reminders - earlier.reminders > (earlier.answer == "forgot"):
            yield "had a reminder too many"


def _prompts(exchange):
    return exchange.carry_ons + exchange.reminders
