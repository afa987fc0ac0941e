"""The http driver, against a loopback server that sends the bytes that each test gives it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest
from crewspec.conversation import Call, Turn
from crewspec.conversation.config import HttpSettings
from crewspec.conversation.drivers import start_driver
from crewspec.conversation.errors import Breakdown, Interrupted
from crewspec.conversation.turns import Usage

STREAM = {"Content-Type": "text/event-stream"}
USAGE = {"prompt_tokens": 100, "completion_tokens": 10}
SILENCE = None


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, **body})
        reply = self.server.replies.pop(0)
        if reply is SILENCE:
            self.server.closing.wait()
            return
        status, headers, text = reply
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.replies, server.closing = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def context(server, context_for):
    def make(*replies, **settings):
        server.replies += replies
        given = {"driver": "http", "url": server.url, **settings}
        return context_for(settings=msgspec.convert(given, HttpSettings))

    return make


def say(driver, text="Hello"):
    turn = Turn(text)
    driver.take(turn)
    return turn


def events(*chunks):
    return "".join(f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n" for chunk in chunks)


def delta(**fields):
    return {"choices": [{"index": 0, "delta": fields}]}


def streamed(*chunks, reason="stop"):
    ending = [{"choices": [{"delta": {}, "finish_reason": reason}]}, {"usage": USAGE}]
    return 200, STREAM, events(*chunks, *ending) + "data: [DONE]\n\n"


def whole(**message):
    return 200, {}, json.dumps({"choices": [{"message": message}], "usage": USAGE})


def part(arguments, name=None, **keys):
    return {"function": {"name": name, "arguments": arguments}, **keys}


def test_a_session_sends_its_history_and_settings(server, context):
    status, headers, text = streamed(delta(content="Ol"), delta(content="á\u2028!"))
    saved_oddly = "\ufeff: keep alive\r\n\r\n" + text.replace("\n", "\r\n").replace("a: ", "a:")
    settings = {
        "url": server.url + "/chat/completions/?v=${V}",
        "model": "small",
        "system": "Be brief.",
        "api-key": "${MINE}",
        "environment": {"MINE": "sesame\n", "V": 2},
        "parameters": {"temperature": 0, "stream_options": None},
    }
    driver = start_driver(context((status, headers, saved_oddly), whole(refusal="No."), **settings))
    first = say(driver)
    assert (first.answer, first.usage) == ("Olá\u2028!", Usage(100, 10))
    assert say(driver, "Again").answer == "No."
    request = server.requests[1]
    assert request.pop("headers")["Authorization"] == "Bearer sesame"
    said = [message["content"] for message in request.pop("messages")]
    assert said == ["Be brief.", "Hello", "Olá\u2028!", "Again"]
    path = "/v1/chat/completions?v=2"
    assert request == {"path": path, "model": "small", "stream": True, "temperature": 0}


@pytest.mark.parametrize(
    "calls",
    [
        streamed(
            delta(tool_calls=[part('{"q":', "echo", index=0, id="a")]),
            delta(tool_calls=[part("", "fixed", index=1, id="b")]),
            delta(tool_calls=[part('"$(touch x)"}', index=0)]),
        ),
        streamed(
            delta(tool_calls=[part('{"q":"$(touch x)"}', "echo", id="a")]),
            delta(tool_calls=[part("{}", "fixed", id="b")]),
        ),
        whole(tool_calls=[part({"q": "$(touch x)"}, "echo"), part("{}", "fixed")]),
    ],
    ids=["alternating", "without an index", "whole and without ids"],
)
def test_tools_get_their_arguments_and_the_model_their_results(server, context, tmp_path, calls):
    tools = {"echo": {"command": "echo noise >&2; cat"}, "fixed": {"result": {"key": "CS"}}}
    forced = {"tool_choice": "required"}
    turn = say(start_driver(context(calls, whole(content="CS"), tools=tools, parameters=forced)))
    asked = {"q": "$(touch x)"}
    assert turn.calls == [Call("echo", asked, asked, True), Call("fixed", {}, {"key": "CS"}, True)]
    assert (turn.answer, turn.usage) == ("CS", Usage(200, 20))
    assert not (tmp_path / "x").exists()
    _, made, *results = server.requests[1]["messages"]
    assert [result["tool_call_id"] for result in results] == [c["id"] for c in made["tool_calls"]]
    assert [json.loads(result["content"]) for result in results] == [asked, {"key": "CS"}]
    assert [request.get("tool_choice") for request in server.requests] == ["required", None]


def test_the_model_hears_of_each_call_that_failed(server, context):
    calls = whole(tool_calls=[part("{}", "absent"), part('{"q', "broken"), part("{}", "broken")])
    tools = {"broken": {"command": "echo denied >&2; exit 1"}}
    turn = say(start_driver(context(calls, whole(content="Sorry."), tools=tools)))
    assert [call.ok for call in turn.calls] == [False] * 3
    assert [message["content"] for message in server.requests[1]["messages"][2:]] == [
        'Error: there is no tool named "absent"',
        "Error: the arguments are not a JSON object",
        "Error: denied",
    ]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, {}, "wrong key sesame"), "answered 401"),
        ((307, {"Location": "/elsewhere"}, ""), "answered 307"),
        ((200, {}, "<html>"), "no chat completion"),
        ((200, {}, "{}"), "no message"),
        ((200, STREAM, events(delta(content="Half"))), "before the reply was finished"),
        ((200, STREAM, "data: [DONE]\n\n"), "before the reply was finished"),
        ((200, STREAM, events({"error": {"message": "sesame is spent"}})), r"\* is spent"),
        (streamed(delta(tool_calls=[part("", "delete")]), reason="length"), "ran out of tokens"),
        (streamed(reason="length"), "ran out of tokens"),
        (streamed(delta(content="So"), reason="content_filter"), "cut off"),
        (whole(tool_calls=[part("{}", "again")]), "still calling tools after 1"),
    ],
)
def test_what_is_no_answer_is_a_breakdown(server, context, reply, message):
    with pytest.raises(Breakdown, match=message) as caught:
        say(start_driver(context(reply, **{"api-key": "sesame", "max-requests": 1})))
    assert "sesame" not in caught.value.output
    assert len(server.requests) == 1


def test_a_rate_limit_is_waited_out_three_times(context):
    limited = (429, {"Retry-After": "0"}, "slow down")
    driver = start_driver(context(*[limited] * 3, whole(content="Hi"), *[limited] * 4))
    assert say(driver).answer == "Hi"
    with pytest.raises(Breakdown, match="answered 429"):
        say(driver)


def test_a_silent_server_holds_up_neither_the_time_limit_nor_ctrl_c(context):
    with pytest.raises(Breakdown, match=r"timed out after 0\.1 s"):
        say(start_driver(context(SILENCE, timeout=0.1)))
    run = context(SILENCE)
    run.interrupted.set()
    with pytest.raises(Interrupted):
        say(start_driver(run))


def test_a_missing_variable_and_a_stopped_server_are_named(server, context):
    with pytest.raises(Breakdown, match="needs the variable NOT_SET_HERE"):
        start_driver(context(**{"api-key": "${NOT_SET_HERE}"}))
    server.shutdown()
    server.server_close()
    with pytest.raises(Breakdown, match=f"could not be reached at {server.url}"):
        say(start_driver(context()))


def test_a_scenario_talks_to_an_endpoint_and_sends_no_key_unasked(server, project):
    server.replies += [whole(tool_calls=[part("{}", "find")]), streamed(delta(content="It is CS"))]
    agent = {"driver": "http", "url": server.url, "tools": {"find": {"result": "CS"}}}
    project.write("crewspec.yaml", json.dumps({"agents": {"bot": agent}}))
    project.environment["OPENAI_API_KEY"] = "sesame"
    project.scenario('When I say "Key?"\nThen "find" was called\nAnd the answer contains "CS"')
    assert project.run().returncode == 0
    assert "Authorization" not in server.requests[0]["headers"]


def test_no_credential_of_an_endpoint_reaches_a_report(server, project):
    project.environment["LOGIN"] = "from-a-variable"
    settings = {
        "driver": "http",
        "url": server.url + "?v=plain-version&key=in-the-query",
        "api-key": "written-out",
        "headers": {"X-Auth": "Token ${LOGIN}", "X-Api-Key": "in-a-header", "X-Team": "plain-team"},
    }
    hidden = ["from-a-variable", "in-the-query", "written-out", "in-a-header"]
    server.replies.append(whole(content=" ".join([*hidden, "plain-version plain-team"])))
    project.write("crewspec.yaml", json.dumps({"agents": {"bot": settings}}))
    project.scenario('When I say "Hello"\nThen the answer contains "Hi"')
    said = project.run().stdout
    assert "*** *** *** *** plain-version plain-team" in said
    files = [file for file in (project.folder / "reports").rglob("*") if file.is_file()]
    everything = said + "".join(file.read_text() for file in files)
    assert [each for each in hidden if each in everything] == []
