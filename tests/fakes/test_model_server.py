import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
import urllib3
from crewspec import fakes
from crewspec.fakes.models.script import NO_REPLY, Entry, Step, next_step, parse_script
from crewspec.fakes.models.server import ModelServer

SCRIPT = """
- when: list the files
  steps: [{run: ls}, {say: There are two.}]
- when: go broke
  steps: [{fail: out of credit}]
"""
ASKED = Entry("user", "Please list the files.")
CALLED = [Entry("call", "ls"), Entry("result", "a b")]
ANSWERED = Entry("assistant", "There are two.")


def post(url, body):
    response = urllib3.request("POST", url, json=body)
    lines = response.data.decode().splitlines()
    return response, [json.loads(line[6:]) for line in lines if line.startswith("data: ")]


def claude_request(text, tools=({"name": "Bash"},)):
    return {"tools": tools, "messages": [{"role": "user", "content": text}]}


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([ASKED], Step(run="ls")),
        ([ASKED, *CALLED], Step(say="There are two.")),
        ([ASKED, *CALLED, Entry("user", "<a reminder>")], Step(say="There are two.")),
        ([ASKED, *CALLED, ANSWERED, ASKED], Step(run="ls")),
        ([ASKED, *CALLED, ANSWERED, Entry("user", "go broke")], Step(fail="out of credit")),
        ([ASKED, *CALLED, ANSWERED, Entry("user", "and now?")], Step(say=NO_REPLY)),
        ([Entry("result", "list the files")], Step(say=NO_REPLY)),
    ],
)
def test_the_reply_follows_from_the_history_alone(history, expected):
    assert next_step(parse_script(SCRIPT), history) == expected


def test_a_step_does_one_thing():
    with pytest.raises(msgspec.ValidationError, match="exactly one"):
        parse_script("[{when: x, steps: [{run: ls, say: hi}]}]")


def test_streams_a_call_in_each_api():
    with ModelServer(SCRIPT) as server:
        _, claude = post(f"{server.url}/v1/messages?beta=true", claude_request("list the files"))
        _, codex = post(
            f"{server.url}/v1/responses", {"input": [{"role": "user", "content": "list the files"}]}
        )
    assert json.loads(claude[2]["delta"]["partial_json"]) == {"command": "ls"}
    assert json.loads(codex[1]["item"]["arguments"])["cmd"] == "ls"
    assert [request.api for request in server.turns()] == ["messages", "responses"]


def test_a_title_request_gets_no_call_and_is_no_turn():
    with ModelServer(SCRIPT) as server:
        _, events = post(f"{server.url}/v1/messages", claude_request("list the files", tools=[]))
    assert events[2]["delta"]["type"] == "text_delta"
    assert (len(server.requests), server.turns()) == (1, [])


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/v1/messages", claude_request("go broke"), 400, "out of credit"),
        ("/v1/messages", {}, 400, "malformed request"),
        ("/v2/other", {}, 404, "no such endpoint"),
    ],
)
def test_errors(path, body, status, message):
    with ModelServer(SCRIPT) as server:
        response, _ = post(server.url + path, body)
    assert response.status == status
    assert message in response.json()["error"]["message"]


def test_the_executable_prints_its_url_and_keeps_a_journal(tmp_path):
    (tmp_path / "script.yaml").write_text(SCRIPT)
    executable = Path(fakes.__file__).with_name("model-server")
    command = [sys.executable, executable, "script.yaml", "--journal", "journal.jsonl"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            post(f"{url}/v1/messages", claude_request("list the files"))
        finally:
            process.kill()
    request = json.loads((tmp_path / "journal.jsonl").read_text())
    assert (request["history"], request["reply"]) == ([["user", "list the files"]], {"run": "ls"})


def test_a_refusal_outlasts_retries_and_gives_way_to_the_next_prompt():
    script = parse_script(
        "[{when: list, steps: [{run: ls}, {refuse: {why: overloaded, times: 1}}, {say: Two.}]}]"
    )
    assert next_step(script, [ASKED]) == Step(run="ls")
    assert [next_step(script, [ASKED, *CALLED]).refuse.why for _ in range(2)] == ["overloaded"] * 2
    assert next_step(script, [ASKED, *CALLED, Entry("user", "Carry on")]) == Step(say="Two.")


def test_a_usage_limit_names_its_reset_and_ends_then():
    limit = "[{when: list, steps: [{refuse: {why: usage-limit, until: %d}}, {say: Two.}]}]"
    with ModelServer(limit % 4_000_000_000) as server:
        claude, _ = post(f"{server.url}/v1/messages", claude_request("list"))
        codex, _ = post(
            f"{server.url}/v1/responses", {"input": [{"role": "user", "content": "list"}]}
        )
    assert (claude.status, codex.status) == (429, 429)
    assert claude.headers["anthropic-ratelimit-unified-reset"] == "4000000000"
    assert codex.json()["error"]["resets_at"] == 4_000_000_000
    assert next_step(parse_script(limit % 1), [ASKED]) == Step(say="Two.")
