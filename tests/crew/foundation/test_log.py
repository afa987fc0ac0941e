import json

from groundcrew.foundation import log


def test_a_line_has_its_known_fields_and_no_nulls(tmp_path):
    log.write_to(tmp_path / "new/log.jsonl")
    log.Log("run", taskId="a:1").info("paused", None, reason=None, runId="r_00000001")
    line = json.loads((tmp_path / "new/log.jsonl").read_text())
    assert line.pop("ts").endswith("Z")
    assert line == {
        "level": "info",
        "module": "run",
        "event": "paused",
        "taskId": "a:1",
        "runId": "r_00000001",
    }


def test_rotation_keeps_the_three_latest_files(tmp_path):
    log.write_to(tmp_path / "logs/log")
    for generation in range(5):
        log.Log("run").info(f"e{generation}", "x" * log.ROTATE_AT_BYTES)
    kept = {f.name: json.loads(f.read_text())["event"] for f in (tmp_path / "logs").iterdir()}
    assert kept == {"log.1": "e4", "log.2": "e3", "log.3": "e2"}
