"""A run whose outcome is in the ledger, while its source takes its time to hear of it."""

from pathlib import Path

from groundcrew.config.model import AgentSettings, Config, Settings, WorkspaceSettings
from groundcrew.run import store, writeback
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record
from groundcrew.run.snapshot import take_snapshot
from groundcrew.status.gather import runs

CONFIG = Config(Path("/config"), Settings(WorkspaceSettings("/dev")), [], AgentSettings())


def seen_while_it_ends(record, look):
    seen = []
    store.save(record)
    with store.lock(record.slug):
        writeback.complete(
            record,
            Ending(outcome="failed"),
            lambda *_: seen.append(look(take_snapshot(ask_tmux=False))),
        )
    return seen


def test_a_failed_launch_keeps_its_slot_until_its_failure_can_be_counted():
    record = Record.new("s:1", "agent", "/work/s-1")
    assert seen_while_it_ends(record, lambda now: now.slots_taken) == [1]


def test_a_paused_run_that_is_being_stopped_is_not_shown_as_running():
    record = Record.new("s:1", "agent", "/work/s-1")
    record.start_running("launched")
    record.pause(None)

    def shown(now):
        return runs.view(CONFIG, now.records["s-1"], now, [], None).condition

    assert seen_while_it_ends(record, shown) == ["paused"]
