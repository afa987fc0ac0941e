import json
import subprocess
import sys
from pathlib import Path

import pytest

from groundcrew import bundles

BUNDLE = Path(bundles.__file__).parent / "todo-txt"


def call(command, request):
    process = subprocess.run(
        [sys.executable, BUNDLE / command], input=request, capture_output=True, text=True
    )
    assert process.stderr == ""
    return json.loads(process.stdout)


def test_the_commands_speak_the_protocol(todo):
    todo.write_text("x Fix @crew id:1\n")
    task = {"id": "1", "title": "Fix", "terminal": True}
    assert call("list", "{}") == {"ok": True, "data": {"tasks": [task]}}
    assert call("get", '{"id": "1"}') == {"ok": True, "data": {"task": task}}
    answer = call("update", '{"id": "1", "event": {"type": "claimed", "runId": "r_1"}}')
    assert answer["data"] == {"result": "rejected", "reason": "line 1 is ticked off"}


def test_a_file_that_cannot_be_opened_is_named(todo):
    answer = call("update", '{"id": "1", "event": {"type": "claimed"}}')
    assert answer["error"]["message"] == f"{todo}: No such file or directory"


@pytest.mark.parametrize(
    ("request_text", "message"),
    [
        ("", "not JSON"),
        ("[]", "JSON object"),
        ("{}", '"id"'),
        ('{"id": "1", "event": {"type": "completed", "outcome": "a\\nb"}}', "not a protocol 1"),
    ],
)
def test_a_bad_request_gets_an_error(request_text, message):
    assert message in call("update", request_text)["error"]["message"]
