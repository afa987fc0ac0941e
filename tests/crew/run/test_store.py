import json

import pytest

from groundcrew.run import store
from groundcrew.run.record import Artifact, Record


@pytest.fixture
def stored():
    record = Record.new("s:1", "agent", "/work/s-1")
    record.artifacts.append(Artifact(kind="pr", locator="x"))
    store.save(record)
    return json.loads(store.path("s-1").read_text())


def test_keys_of_others_survive_a_rewrite(stored):
    stored["theirs"] = {"a": 1}
    stored["events"][0]["by"] = "someone"
    stored["artifacts"][0]["size"] = 3
    store.path("s-1").write_text(json.dumps(stored))

    record = store.load("s-1")
    record.start_running("launched")
    store.save(record)

    rewritten = json.loads(store.path("s-1").read_text())
    assert rewritten["state"] == "running"
    assert rewritten["theirs"] == {"a": 1}
    assert rewritten["events"][0]["by"] == "someone"
    assert rewritten["artifacts"][0]["size"] == 3


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"taskId": "s:2"},
        {"events": []},
        {"events": [{"ts": "noon", "event": "claimed"}]},
        {"events": [{"ts": "noon", "event": "claimed"}, {"ts": "2026-01-01T00:00Z", "event": "x"}]},
        {"state": "complete"},
    ],
)
def test_a_file_that_is_no_record_is_listed_as_such(stored, change):
    store.path("s-1").write_text(json.dumps(stored | change))
    assert store.load_all() == store.Runs({}, ["s-1.json"])
