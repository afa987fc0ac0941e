"""The acp driver, with an agent that sends what each turn tells it to. See also the real ones."""

import json
import shlex
import subprocess
import sys

import pytest
from crewspec.conversation import Call, Turn
from crewspec.conversation.config import AcpSettings
from crewspec.conversation.drivers import start_driver
from crewspec.conversation.errors import Breakdown
from crewspec.conversation.turns import Usage

#: It says aloud each reply that it gets to a request of its own.
AGENT = """
import json, sys
def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
print("a banner")
for request in map(json.loads, sys.stdin):
    if request["method"] != "session/prompt":
        send(id=request["id"], result={"protocolVersion": 1, "sessionId": "s"})
        continue
    *messages, ending = json.loads(request["params"]["prompt"][0]["text"])
    for message in messages:
        send(**message)
        if "id" in message:
            text = {"type": "text", "text": input()}
            update = {"sessionUpdate": "agent_message_chunk", "content": text}
            send(method="session/update", params={"sessionId": "s", "update": update})
    send(id=request["id"], **ending) if ending else sys.exit("out of memory")
"""
DONE = {"result": {"stopReason": "end_turn"}}


@pytest.fixture
def start(context_for):
    command = shlex.join([sys.executable, "-c", AGENT])
    return lambda **more: start_driver(context_for(settings=AcpSettings(command=command, **more)))


def play(driver, *messages):
    turn = Turn(json.dumps(messages))
    driver.take(turn)
    return turn


def update(kind_of_update, **fields):
    body = {"sessionUpdate": kind_of_update, **fields}
    return {"method": "session/update", "params": {"sessionId": "s", "update": body}}


def says(text):
    return update("agent_message_chunk", content={"type": "text", "text": text})


def content(text):
    return [{"type": "content", "content": {"type": "text", "text": text}}]


def test_calls_are_put_together_from_their_updates(start):
    turn = play(
        start(),
        says("Let me see."),
        update("tool_call", toolCallId="1", title="find", kind="other", rawInput={"q": 1}),
        update("tool_call", toolCallId="2", title="ls", kind="execute"),
        update("tool_call", toolCallId="3", title="Reading", name="cat", kind="read"),
        update("tool_call_update", toolCallId="1", title="Found", content=content('{"key": 7}')),
        update("tool_call_update", toolCallId="1", status="completed"),
        update("tool_call_update", toolCallId="2", status="failed", rawOutput="denied"),
        update("of_a_later_version"),
        says("It is "),
        says("7."),
        DONE,
    )
    assert turn.answer == "It is 7."
    assert turn.calls == [
        Call("find", {"q": 1}, {"key": 7}, ok=True),
        Call("execute", {"title": "ls"}, "denied"),
        Call("cat", {"title": "Reading"}),
    ]


def test_late_news_of_a_call_is_no_call_of_the_next_turn(start):
    driver = start()
    play(driver, update("tool_call", toolCallId="1", title="build"), DONE)
    late = update("tool_call_update", toolCallId="1", title="build", status="completed")
    assert play(driver, late, DONE).calls == []


def test_the_slow_libraries_are_loaded_only_when_their_driver_starts():
    code = "import sys, crewspec.conversation.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "crewspec.conversation.drivers" in loaded
    assert not {"acp", "pydantic", "truststore"} & set(loaded)


def test_each_turn_has_its_own_share_of_the_cost(start):
    driver = start()
    usage = {"inputTokens": 10, "outputTokens": 5, "cachedReadTokens": 90, "totalTokens": 105}
    for total, share in [(0.5, 0.5), (0.75, 0.25)]:
        cost = update("usage_update", used=1, size=9, cost={"amount": total, "currency": "USD"})
        turn = play(driver, cost, {"result": {"stopReason": "end_turn", "usage": usage}})
        assert turn.usage == Usage(100, 5, share)


@pytest.mark.parametrize(
    ("settings", "kinds", "chosen"),
    [
        ({}, ["allow_once", "reject_always", "reject_once"], "reject_once"),
        ({"permissions": "allow"}, ["allow_always", "allow_once"], "allow_once"),
        ({"permissions": "allow"}, ["allow_always"], None),
    ],
)
def test_a_permission_is_given_only_if_the_settings_say_so(start, settings, kinds, chosen):
    options = [{"optionId": kind, "name": kind, "kind": kind} for kind in kinds]
    asked = {"sessionId": "s", "toolCall": {"toolCallId": "1", "title": "rm"}, "options": options}
    turn = play(
        start(**settings),
        {"id": 3, "method": "session/request_permission", "params": asked},
        update("tool_call_update", toolCallId="1", status="completed"),
        DONE,
    )
    assert json.loads(turn.answer)["result"]["outcome"].get("optionId") == chosen
    assert [call.ok for call in turn.calls] == [chosen == "allow_once"]


def test_a_request_for_something_that_was_not_offered_is_refused(start):
    turn = play(start(), {"id": "x", "method": "fs/read_text_file", "params": {}}, DONE)
    assert json.loads(turn.answer)["error"]["code"] == -32601


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        ([{"error": {"code": 1, "message": "out of credit"}}], "reported an error: out of credit"),
        ([{"result": {"stopReason": "cancelled"}}], "gave up the turn"),
        ([update("tool_call", title="no id"), DONE], "of an unknown shape"),
        ([says("Half"), None], 'exited with 1 before its reply to "session/prompt"'),
    ],
)
def test_what_is_no_answer_is_a_breakdown(start, messages, problem):
    with pytest.raises(Breakdown, match=problem):
        play(start(), *messages)
