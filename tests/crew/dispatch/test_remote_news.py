"""How often a watcher asks a remote, which may need a touch of the user's key each time."""

from groundcrew.dispatch.remote_news import Pace

POLL, NIGHT = 120, 8 * 3600


def asked_at(news_at, took=1):
    pace, times = Pace(), []
    for now in range(0, NIGHT, POLL):
        if pace.due <= now:
            times.append(now)
            pace.note(news_at(now), began=now, ended=now + took, interval=POLL)
    return times


def test_a_remote_with_nothing_new_is_asked_soon_and_then_every_half_hour():
    times = asked_at(lambda now: "open")
    assert times[:3] == [0, POLL, 2 * POLL]
    assert times[-1] - times[-2] == 1800
    assert len(times) < 25


def test_news_brings_the_pace_back():
    times = asked_at(lambda now: "open" if now < NIGHT / 2 else "conflict")
    first, second, *_ = (it for it in times if it >= NIGHT / 2)
    assert second - first == POLL


def test_a_key_that_nobody_touches_is_asked_a_few_times_a_night():
    assert len(asked_at(lambda now: None, took=30)) <= 5


def test_one_failure_costs_one_poll():
    assert asked_at(lambda now: "open" if now else None)[:2] == [0, POLL]
