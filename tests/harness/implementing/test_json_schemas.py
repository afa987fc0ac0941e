"""A JSON Schema accepts just what the scenarios accept."""

import json

import pytest
from crewspec.crew import schemas
from crewspec.implementing import contract_command, json_schemas
from jsonschema import Draft202012Validator

SCHEMAS = json_schemas.by_name()
SHAPES = {**json_schemas.FILES, "update-request": schemas.UpdateRequest}
TS, RUN = "2030-01-31T09:30:00Z", "r_0123abcd"
GOOD = {
    "record": {
        "version": 1,
        "taskId": "a:T",
        "runId": RUN,
        "source": "a",
        "agentProfile": "b",
        "state": "running",
        "resumeCount": 0,
        "sessionName": "crew-a-t",
        "repos": [],
        "workspaceDirectory": "/w",
        "artifacts": [],
        "events": [{"ts": TS, "event": "claimed"}],
    },
    "marker": {"version": 1, "taskId": "a:T", "branch": "crew/a-t", "repos": []},
    "verdicts": {"version": 1, "verdicts": {"a:T": {"skipReason": "slots-full", "ts": TS}}},
    "log-line": {"ts": TS, "level": "info", "module": "run", "event": "it_ran"},
    "manifest": {"protocolVersion": 1, "commands": {"list": "./list"}},
    "update-request": {"id": "T", "event": {"type": "claimed", "runId": RUN}},
}


def accepted_by_scenarios(name, value):
    try:
        schemas.checked(json.dumps(value).encode(), SHAPES[name], name)
    except schemas.ContractViolation:
        return False
    return True


@pytest.mark.parametrize(
    ("name", "change", "valid"),
    [
        *((name, {"myOwnKey": 1}, True) for name in GOOD),
        ("record", {"state": "complete", "outcome": "failed"}, True),
        ("record", {"state": "complete"}, False),
        ("record", {"outcome": "failed"}, False),
        ("record", {"reason": None}, False),
        ("record", {"events": [{"ts": TS, "event": "launched"}]}, False),
        ("marker", {"taskId": "T"}, False),
        ("verdicts", {"verdicts": {"a:T": {"skipReason": "slot-full", "ts": TS}}}, False),
        ("log-line", {"runId": RUN, "taskId": "a:T"}, True),
        ("log-line", {"runId": RUN}, False),
        ("log-line", {"ts": "2030-01-31T09:30:00+01:00"}, False),
        ("manifest", {"protocolVersion": 99}, False),
        ("update-request", {"event": {"type": "completed", "outcome": "failed"}}, False),
    ],
)
def test_a_schema_and_the_scenarios_agree(name, change, valid):
    value = GOOD[name] | change
    assert Draft202012Validator(SCHEMAS[name]).is_valid(value) == valid
    assert accepted_by_scenarios(name, value) == valid


def test_an_answer_has_data_or_an_error():
    is_valid = Draft202012Validator(SCHEMAS["list-answer"]).is_valid
    assert is_valid({"ok": True, "data": {"tasks": [{"id": "T", "title": "Fix it"}]}})
    assert is_valid({"ok": False, "error": {"message": "down"}})
    assert not is_valid({"ok": True, "data": {"tasks": [{"id": "T"}]}})
    assert not is_valid({"ok": False, "data": {"tasks": []}})


def test_the_command_writes_valid_schemas_and_prints_one(tmp_path, capsys):
    assert contract_command.main(["--schemas", str(tmp_path / "new")]) == 0
    written = {path.name: json.loads(path.read_text()) for path in (tmp_path / "new").iterdir()}
    assert len(written) == 11
    for schema in written.values():
        Draft202012Validator.check_schema(schema)
    capsys.readouterr()
    contract_command.main(["--schema", "record"])
    assert json.loads(capsys.readouterr().out) == written["record.schema.json"]


def test_a_folder_that_cannot_be_made_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="1"):
        contract_command.main(["--schemas", str(tmp_path / "file")])
    assert f"cannot write {tmp_path}/file" in capsys.readouterr().err
