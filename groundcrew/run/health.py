"""Halts the profile, repo or source that keeps failing, so that it cannot burn the backlog."""

import time
from collections.abc import Callable, Container, Iterator, Mapping
from typing import Literal

import msgspec

from groundcrew.foundation.files import Stored, Table
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log

FAILURES_TO_HALT = 3
# An agent that ends sooner than this without `crew done` never really started.
AT_ONCE_SECONDS = 30

Kind = Literal["profile", "repo", "source"]


class Failure(Stored):
    task_id: str  # empty for a poll
    launched_at: float
    why: str


class Halt(msgspec.Struct, frozen=True):
    kind: Kind
    name: str
    streak: list[Failure]

    @property
    def report(self) -> str:
        last, times = self.streak[-1], len(self.streak)
        match self.kind:
            case "profile":
                what = f"{times} launches in a row failed or died at once"
                then = "`crew start TASK` or `crew resume TASK` lifts the halt"
            case "repo":
                what = f"{times} of its worktrees in a row could not be made ready"
                then = "`crew start TASK` on one of its tasks lifts the halt"
            case "source":
                what = "its polls or claims keep failing"
                then = "it goes on by itself"
        return (
            f"{self.kind} {self.name} is halted: {what} "
            f"(last, {last.task_id or 'a poll'}: {last.why}). Fix the cause; then {then}."
        )


_FAILURES = Table("launch-failures.json", "failures", list[Failure], durable=True)


def culprit(kind: Kind, name: str) -> str:
    """Its key among the `failures`. A profile's is its bare name."""
    return name if kind == "profile" else f"{kind}:{name}"


def failures() -> dict[str, list[Failure]]:
    """For each culprit, what has failed in a row."""
    return _FAILURES.load()


def halts(streaks: Mapping[str, list[Failure]]) -> Iterator[Halt]:
    return filter(None, (_halt(key, streak) for key, streak in streaks.items()))


def halt_report(key: str, streak: list[Failure]) -> str | None:
    halt = _halt(key, streak)
    return halt.report if halt else None


def note_failure(key: str, failure: Failure) -> None:
    if halt := _halt(key, _change(key, lambda streak: [*streak, failure])):
        Log("run").error(f"{halt.kind}_halted", halt.report, **{halt.kind: halt.name})


def note_success(key: str, launched_at: float) -> None:
    if any(failure.launched_at <= launched_at for failure in failures().get(key, ())):
        _change(key, lambda streak: after_success(streak, launched_at))


def after_success(streak: list[Failure], launched_at: float) -> list[Failure]:
    """A good launch ends the streak before it, but says nothing of launches made since."""
    return [failure for failure in streak if failure.launched_at > launched_at]


def forgive(key: str) -> None:
    note_success(key, float("inf"))


def note_source_failure(source: str, task_id: str, why: str) -> None:
    """One task that it fails on at every tick is that task's fault, so it counts once."""
    key = culprit("source", source)
    streak = failures().get(key, [])
    is_known = task_id and any(failure.task_id == task_id for failure in streak)
    if len(streak) < FAILURES_TO_HALT and not is_known:
        note_failure(key, Failure(task_id, time.time(), why[:200]))


def note_good_poll(source: str, ready: Container[str]) -> None:
    """It says nothing of a failed claim, so long as that task is still `ready`."""
    key = culprit("source", source)
    if not all(failure.task_id in ready for failure in failures().get(key, ())):
        _change(key, lambda streak: [failure for failure in streak if failure.task_id in ready])


def _halt(key: str, streak: list[Failure]) -> Halt | None:
    if len(streak) < FAILURES_TO_HALT:
        return None
    kind, _, name = key.partition(":")
    if name and kind in ("repo", "source"):
        return Halt("repo" if kind == "repo" else "source", name, streak)
    return Halt("profile", key, streak)


def _change(key: str, change: Callable[[list[Failure]], list[Failure]]) -> list[Failure]:
    with Lock("health"):
        streaks = failures()
        streak = streaks[key] = change(streaks.get(key, []))
        _FAILURES.save({name: failed for name, failed in streaks.items() if failed})
    return streak
