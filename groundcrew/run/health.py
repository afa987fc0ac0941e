"""Halts a profile whose launches keep failing, so that an expired login cannot burn the backlog."""

from collections.abc import Callable

from groundcrew.foundation.files import Stored, Table
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log

FAILURES_TO_HALT = 3
# An agent that ends sooner than this without `crew done` never really started.
AT_ONCE_SECONDS = 30


class Failure(Stored):
    task_id: str
    launched_at: float
    why: str


_FAILURES = Table("launch-failures.json", "failures", list[Failure], durable=True)


def failures() -> dict[str, list[Failure]]:
    """For each profile, the launches that have failed in a row."""
    return _FAILURES.load()


def halt_report(profile: str, streak: list[Failure]) -> str | None:
    if len(streak) < FAILURES_TO_HALT:
        return None
    return (
        f"profile {profile} is halted: {len(streak)} launches in a row failed or died at once "
        f"(last, {streak[-1].task_id}: {streak[-1].why}). Fix the cause; then `crew start TASK` or "
        "`crew resume TASK` lifts the halt."
    )


def note_failure(profile: str, failure: Failure) -> None:
    if report := halt_report(profile, _change(profile, lambda streak: [*streak, failure])):
        Log("run").error("profile_halted", report, profile=profile)


def note_success(profile: str, launched_at: float) -> None:
    if any(failure.launched_at <= launched_at for failure in failures().get(profile, ())):
        _change(profile, lambda streak: after_success(streak, launched_at))


def after_success(streak: list[Failure], launched_at: float) -> list[Failure]:
    """A good launch ends the streak before it, but says nothing of launches made since."""
    return [failure for failure in streak if failure.launched_at > launched_at]


def forgive(profile: str) -> None:
    note_success(profile, float("inf"))


def _change(profile: str, change: Callable[[list[Failure]], list[Failure]]) -> list[Failure]:
    with Lock("health"):
        streaks = failures()
        streak = streaks[profile] = change(streaks.get(profile, []))
        _FAILURES.save({name: failed for name, failed in streaks.items() if failed})
    return streak
