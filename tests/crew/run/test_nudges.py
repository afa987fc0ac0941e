"""What is due for an agent that has stopped, with the clock passed in."""

from datetime import UTC, datetime

import pytest

from groundcrew.minder.nudging import due_nudges
from groundcrew.run import nudges, usage
from groundcrew.run.activity import Activity, Usage
from groundcrew.run.ledger import load_all
from groundcrew.run.nudges import Nudge, Outlook
from groundcrew.run.record import Event, Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.session.keyboard import is_interactive_shell
from groundcrew.session.presence import Session


def run(*events, name="1"):
    record = Record.new(f"fixture:{name}", "claude", "/nowhere")
    record.state, record.events = "running", []
    for event, at in (("launched", 0), *events):
        note(record, event, at)
    return record


def note(record, event, at):
    stamp = datetime.fromtimestamp(at, UTC).isoformat()
    record.events.append(Event(ts=stamp, event=event, detail="why"))


def outlook(record, kind, since, now=None, **more):
    return nudges.outlook(record, Activity(kind=kind, since=since, **more), now or since)


def test_one_reminder_and_then_a_person():
    assert outlook(run(), "turn-ended", 10) == Outlook(True, Nudge("reminded", 12))
    reminded = run(("reminded", 12))
    assert outlook(reminded, "turn-ended", 10, now=13) == Outlook(True)
    for since, words in ((10, "has not acted"), (20, "after a reminder")):
        found = outlook(reminded, "turn-ended", since, now=100)
        assert (found.holds_slot, found.nudge) == (False, None)
        assert words in found.trouble


@pytest.mark.parametrize("event", ["feedback", "resumed"])
def test_what_a_person_asks_for_earns_another_reminder(event):
    assert outlook(run(("reminded", 12), (event, 30)), "turn-ended", 40).nudge.kind == "reminded"


def test_a_failed_check_earns_another_reminder_only_if_the_agent_has_not_heard_of_it():
    record = run(("reminded", 12), ("checked", 50))
    assert outlook(record, "turn-ended", 40, now=60).nudge is None
    record.check_unheard = True
    assert outlook(record, "turn-ended", 40, now=60).nudge.kind == "reminded"


def test_a_nudge_that_a_crash_cut_short_is_finished_unless_the_agent_had_it():
    record = run(("reminded", 12))
    record.typing = True
    assert outlook(record, "turn-ended", 10, now=500).nudge == Nudge("reminded", 17, is_noted=True)
    assert outlook(record, "turn-ended", 13, now=500).nudge is None


@pytest.mark.parametrize(
    ("kind", "turn_seconds", "tries"),
    [("stumbled", 1, 6), ("stumbled", 4000, 24), ("limited", 1, 24)],
)
def test_trying_again_is_bounded(kind, turn_seconds, tries):
    record, since, waits = run(), 1, []
    while (nudge := outlook(record, kind, since).nudge) and len(waits) < 100:
        waits.append(nudge.due - since)
        note(record, nudge.kind, nudge.due)
        since = nudge.due + turn_seconds
    assert len(waits) == tries
    assert waits == sorted(waits)
    assert str(tries) in outlook(record, kind, since, now=since + 10**6).trouble


@pytest.mark.parametrize(("until", "due"), [(500, 501), (50, 160), (None, 1900), (1e12, 691_300)])
def test_a_limit_frees_the_slot_until_it_resets(until, due):
    assert outlook(run(), "limited", 100, until=until) == Outlook(False, Nudge("continued", due))
    assert outlook(run(), "limited", 100, now=due, until=until).holds_slot


def test_conversations_go_on_within_the_slots(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    records = {it.slug: it for it in (run(name=name) for name in "abcd")}
    activities = dict.fromkeys(records, Activity(kind="limited", since=10, until=20))
    activities["fixture-a"] = Activity(kind="working", since=10)
    sessions = {slug: Session(slug, [], alive=True) for slug in records}
    now = Snapshot(records, [], load_all(), {}, sessions, activities=activities, taken_at=30)
    assert [len(due_nudges(now, slots)) for slots in (1, 2, 3, 9)] == [0, 1, 2, 3]


def test_a_hold_ends_with_its_window():
    busy = Activity(kind="working", since=0, usage=Usage(percent=90, resets_at=50))
    limited = Activity(kind="limited", since=0, until=20)
    reports = {"1": usage.report_of("busy", busy), "2": usage.report_of("limited", limited)}
    held = [set(usage.holds(reports, 85, now)) for now in (10, 30, 60)]
    assert held == [{"busy", "limited"}, {"busy"}, set()]
    assert set(usage.holds(reports, None, 10)) == set(usage.holds(reports, 91, 10)) == {"limited"}


def test_only_a_shell_that_reads_commands_from_its_terminal_counts():
    for line in ("sh", "-zsh", "/bin/bash --login -i", "bash --rcfile mine", "fish -l"):
        assert is_interactive_shell(line.split())
    for line in ("", "sh agent.sh", "bash -lc claude", "ssh", "bash -e -o pipefail agent"):
        assert not is_interactive_shell(line.split())


def test_reopening_at_a_limit_is_bounded_as_typing_is():
    record = run()
    for at in range(1, nudges.MOST_OF_A_KIND + 1):
        for event in ("continued", "paused", "resumed"):
            note(record, event, at)
        record.events[-2].detail = nudges.REOPENING
    assert "24 tries" in outlook(record, "limited", 100).trouble


@pytest.mark.parametrize(
    ("kind", "prompted_at", "is_held"),
    [("turn-ended", 20, False), ("turn-ended", 5, True), ("working", 20, True)],
)
def test_a_limit_is_over_once_a_later_prompt_is_answered(
    monkeypatch, tmp_path, kind, prompted_at, is_held
):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))

    def snapshot(name, activity):
        record = run(name=name)
        activities = {record.slug: activity}
        return Snapshot({record.slug: record}, [], load_all(), {}, {}, True, activities, 30)

    usage.remember(snapshot("gone", Activity(kind="limited", since=10, until=9999)))
    later = snapshot("new", Activity(kind=kind, since=25, prompted_at=prompted_at))
    assert bool(usage.holds(usage.reports(later), None, 30)) == is_held
