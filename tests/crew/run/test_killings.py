"""With no watcher, the minder tells an agent that a person killed from one that a reboot ended."""

from groundcrew.foundation import boot
from groundcrew.minder import killings
from groundcrew.run import reboot, store
from groundcrew.run.record import Record
from groundcrew.run.snapshot import take_snapshot


def test_an_agent_that_the_machine_outlives_stays_down_after_a_reboot(monkeypatch):
    monkeypatch.setattr(boot, "current", lambda: "first")
    names = {"task_id": "s:1", "run_id": "r_00000001", "source": "s", "session_name": "crew-s-1"}
    rest = {"agent_profile": "a", "workspace_directory": "/nowhere", "resume_count": 0}
    lists = {"repos": [], "artifacts": [], "events": []}
    record = Record(version=1, state="running", boot="first", **names, **rest, **lists)
    record.note("claimed")
    store.save(record)
    look = killings.Killings()

    look(None, take_snapshot(ask_tmux=False))
    assert killings.in_doubt(take_snapshot(ask_tmux=False)) == [record]
    monkeypatch.setattr(reboot, "SHUTDOWN_SECONDS", 0)
    look(None, take_snapshot(ask_tmux=False))
    assert killings.in_doubt(take_snapshot(ask_tmux=False)) == []
    monkeypatch.setattr(boot, "current", lambda: "second")
    assert reboot.has_ended(record)
    assert not reboot.has_ended(store.load("s-1"))
