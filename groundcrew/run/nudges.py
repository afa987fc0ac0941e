"""What crew does about an agent that has stopped short of `crew done`. It changes nothing.

A nudge is noted in the record before it is typed, so every process comes to the same answer.
"""

from typing import Literal, get_args

import msgspec

from groundcrew.foundation import clock
from groundcrew.run.activity import Activity
from groundcrew.run.record import Event, Record

Kind = Literal["reminded", "carried_on", "continued"]
# The event for a nudge that could not be typed, with what was in the way.
HINDERED = "hindered"
# The event for one that was noted, and typed only at a later attempt.
TYPED_LATE = "typed_late"
# The reason for the pause by which crew gets an agent out of a dialog about its limit.
REOPENING = "its usage limit has reset, and it was not at its prompt"

# Another prompt may be about to begin, such as a message that was queued.
REMINDER_AFTER_SECONDS = 2
BACK_OFF_SECONDS = (2, 10, 30, 120, 300, 900)
# A stumble longer ago than this has been got over, and no longer lengthens the wait.
STREAK_SECONDS = 3600
MOST_OF_A_KIND = 24
REACTION_SECONDS = 30
RETYPE_AFTER_SECONDS = 5
UNKNOWN_RESET_SECONDS = 1800
LATE_RESET_SECONDS = 60
# The longest window is a week, and an agent can report any time.
LONGEST_LIMIT_SECONDS = 8 * 86400

_FRESH_STARTS = ("launched", "resumed", "adopted", "feedback")


class Nudge(msgspec.Struct, frozen=True):
    kind: Kind
    due: float
    # It is in the record already, and whoever noted it never pressed Enter.
    is_noted: bool = False


class Outlook(msgspec.Struct, frozen=True):
    holds_slot: bool
    nudge: Nudge | None = None
    # Why it will not go on without a person.
    trouble: str | None = None


AT_WORK = Outlook(holds_slot=True)


def outlook(record: Record, activity: Activity, now: float) -> Outlook:
    if activity.kind == "working" or activity.waits_for_person:
        return Outlook(holds_slot=not activity.waits_for_person)
    events = _since_a_fresh_start(record)
    found = _after_typing(record, events, activity, now) or _next(events, activity, now)
    last = next((it for it in reversed(events) if it.event in (HINDERED, *get_args(Kind))), None)
    if found.nudge and last and last.event == HINDERED and _follows(last, activity):
        return Outlook(False, found.nudge, f"crew cannot tell it to go on: {last.detail}")
    return found


def resets_at(limited: Activity) -> float:
    """When to try again. A CLI need not say, and our clock may be ahead of its vendor's."""
    if limited.until is None:
        return limited.since + UNKNOWN_RESET_SECONDS
    if limited.until <= limited.since:
        return limited.since + LATE_RESET_SECONDS
    return min(limited.until + 1, limited.since + LONGEST_LIMIT_SECONDS)


def _since_a_fresh_start(record: Record) -> list[Event]:
    """A check that failed while nobody waited for it is one: the agent has yet to hear of it."""
    kinds = (*_FRESH_STARTS, "checked") if record.check_unheard else _FRESH_STARTS
    start, is_reopening = 0, False
    for index, it in enumerate(record.events):
        if it.event in kinds and not (is_reopening and it.event == "resumed"):
            start = index
        is_reopening = it.event == "paused" and it.detail == REOPENING
    return record.events[start:]


def _after_typing(
    record: Record, events: list[Event], activity: Activity, now: float
) -> Outlook | None:
    """None unless something was typed that the agent has not acted on."""
    kinds: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
    typed = next((it for it in reversed(events) if it.event in (*kinds, "feedback")), None)
    if typed is None or not _follows(typed, activity):
        return None
    at = clock.epoch(typed.ts)
    if record.typing and typed.event in kinds:
        return Outlook(True, Nudge(kinds[typed.event], at + RETYPE_AFTER_SECONDS, is_noted=True))
    if late := record.latest(TYPED_LATE):
        at = max(at, clock.epoch(late.ts))
    if now < at + REACTION_SECONDS:
        return AT_WORK
    return Outlook(False, trouble="it has not acted on what crew typed")


def _next(events: list[Event], activity: Activity, now: float) -> Outlook:
    def times_of(kind: Kind) -> list[float]:
        return [clock.epoch(it.ts) for it in events if it.event == kind]

    if activity.kind == "limited":
        if (tries := len(times_of("continued"))) >= MOST_OF_A_KIND:
            return Outlook(False, trouble=f"it is still at its usage limit after {tries} tries")
        # Once it is due it has a claim to the next slot, ahead of any new task.
        return Outlook(now >= resets_at(activity), Nudge("continued", resets_at(activity)))
    if activity.kind == "stumbled":
        times = times_of("carried_on")
        streak = sum(at > activity.since - STREAK_SECONDS for at in times)
        if streak >= len(BACK_OFF_SECONDS) or len(times) >= MOST_OF_A_KIND:
            return Outlook(False, trouble=f"it still fails after {len(times)} tries to carry on")
        return Outlook(True, Nudge("carried_on", activity.since + BACK_OFF_SECONDS[streak]))
    if times_of("reminded"):
        return Outlook(False, trouble="it stopped without `crew done`, even after a reminder")
    return Outlook(True, Nudge("reminded", activity.since + REMINDER_AFTER_SECONDS))


def _follows(event: Event, activity: Activity) -> bool:
    return clock.epoch(event.ts) > activity.since
