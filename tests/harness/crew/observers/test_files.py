"""The observers of what crew writes: records, markers, verdicts and the log."""

import json

import pytest
from crewspec.crew.schemas import ContractViolation
from crewspec.world.files import merged, write_whole

NOW = "2027-01-02T03:04:05.678Z"
RECORD = {
    "version": 1,
    "taskId": "fixture:TASK_1.x",
    "runId": "r_03fa9c21",
    "source": "fixture",
    "agentProfile": "scripted",
    "state": "running",
    "resumeCount": 0,
    "sessionName": "crew-fixture-task-1-x",
    "workspaceDirectory": "/w",
    "repos": [],
    "artifacts": [],
    "events": [{"ts": NOW, "event": "claimed"}],
}
LINE = {"ts": NOW, "level": "info", "module": "run", "event": "run_claimed"}


def read_record(world, text):
    write_whole(world.places.state / "runs" / "fixture-task-1-x.json", text)
    return world.state.record("TASK_1.x")


def test_nothing_written_reads_as_nothing(bare):
    assert (bare.state.record("T"), bare.state.marker("T"), bare.state.verdict("T")) == (None,) * 3
    assert (bare.state.records(), bare.log.lines()) == ([], [])


def test_a_record_is_read_with_the_keys_that_the_contract_does_not_know(bare):
    record = {**RECORD, "theirs": {"x": 1}}
    assert read_record(bare, json.dumps(record)) == record
    assert bare.state.records() == [record]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"version": 2}, "version"),
        ({"runId": "r_XYZ"}, "runId"),
        ({"reason": None}, "reason"),
        ({"state": "finished"}, "state"),
        ({"state": "complete"}, "outcome"),
        ({"outcome": "delivered"}, "outcome"),
        ({"sessionName": "crew-other"}, "sessionName"),
        ({"artifacts": [{"kind": "pr"}]}, "locator"),
        ({"events": [{"ts": NOW, "event": "launched"}]}, "first event"),
        ({"events": [{"ts": "2027-01-02T03:04:05+00:00", "event": "claimed"}]}, "ts"),
        ({"events": [{"ts": NOW, "event": "claimed", "detail": {}}]}, "detail"),
    ],
)
def test_a_record_that_breaks_the_contract_is_refused(bare, change, named):
    with pytest.raises(ContractViolation) as refusal:
        read_record(bare, json.dumps(RECORD | change))
    assert named in str(refusal.value).splitlines()[0].partition("contract")[2]


def test_a_torn_record_is_refused(bare):
    with pytest.raises(ContractViolation, match="truncated"):
        read_record(bare, json.dumps(RECORD)[:50])


def test_markers_and_verdicts_are_checked_too(bare):
    write_whole(bare.places.marker("T"), '{"version": 1, "taskId": "fixture:T", "repos": []}')
    with pytest.raises(ContractViolation, match="`branch`"):
        bare.state.marker("T")
    verdicts = {"version": 1, "verdicts": {"fixture:T": {"skipReason": "slots-full", "ts": NOW}}}
    write_whole(bare.places.verdicts, json.dumps(verdicts))
    assert bare.state.verdict("T")["skipReason"] == "slots-full"
    write_whole(bare.places.verdicts, json.dumps(verdicts).replace("slots-full", "busy"))
    with pytest.raises(ContractViolation, match="Invalid enum value 'busy'"):
        bare.state.verdict("T")


def test_the_log_is_read_by_task_without_a_line_still_being_written(bare):
    lines = [LINE | {"taskId": "fixture:T-1"}, LINE | {"msg": "crew-fixture-t-10 is gone"}]
    write_whole(bare.places.log, "".join(json.dumps(line) + "\n" for line in lines) + '{"ts')
    assert bare.log.lines() == lines
    assert bare.log.lines("T-1") == bare.log.lines_naming("T-1") == lines[:1]
    assert (bare.log.lines("T-10"), bare.log.lines_naming("T-10")) == ([], lines[1:])


@pytest.mark.parametrize(
    "change",
    [
        {"level": "warning"},
        {"module": "cli"},
        {"event": "Claimed"},
        {"runId": "r_03fa9c21"},
        {"ts": None},
    ],
)
def test_a_bad_log_line_is_refused_by_number(bare, change):
    write_whole(bare.places.log, f"{json.dumps(LINE)}\n{json.dumps(merged(LINE, change))}\n")
    with pytest.raises(ContractViolation, match=r"groundcrew\.jsonl:2 "):
        bare.log.lines()


def test_observers_follow_the_settings_that_move_things(bare):
    bare.config.change({"workspace": {"worktreeDirectory": "~/w"}, "logging": {"file": "my.log"}})
    bare.config.set("git.branchPrefix", "bot")
    assert bare.places.workspace("T") == bare.home / "w" / "fixture-t"
    assert bare.places.log == bare.places.config / "my.log"
    assert bare.places.branch("T") == "bot/fixture-t"
