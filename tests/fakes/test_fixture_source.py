import json
import subprocess

import pytest
from crewspec.crew.schemas import ContractViolation

CLAIM = {"type": "claimed", "runId": "r_0123abcd"}


def completion(outcome="delivered"):
    return {"type": "completed", "outcome": outcome, "artifacts": []}


@pytest.fixture
def source(bare):
    bare.places.scratch("fixture").mkdir(parents=True)
    bare.env["GROUNDCREW_SOURCE_SCRATCH"] = str(bare.places.scratch("fixture"))
    bare.source().add([{"id": "A", "title": "première"}, {"id": "B", "title": "second"}])
    return bare.source()


@pytest.fixture
def start(bare, source):
    def start(command, **request):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([source.bundle / command], env=bare.env, text=True, **pipes)
        bare.cleanup.enter_context(process)
        bare.cleanup.callback(process.kill)
        process.stdin.write(json.dumps(request))
        process.stdin.close()
        return process

    return start


@pytest.fixture
def call(start):
    return lambda command, **request: json.load(start(command, **request).stdout)


@pytest.fixture
def listed(call):
    return lambda: [task["id"] for task in call("list")["data"]["tasks"]]


def test_lists_and_gets_tasks_as_given(call):
    assert call("list")["data"]["tasks"][0] == {"id": "A", "title": "première"}
    assert call("get", id="B") == {"ok": True, "data": {"task": {"id": "B", "title": "second"}}}
    assert call("get", id="C") == {"ok": False, "error": {"message": "no task C"}}


@pytest.mark.parametrize(
    ("outcome", "state"), [("delivered", "in-review"), ("failed", "failed"), ("stopped", "stopped")]
)
def test_a_task_leaves_the_list_when_claimed_and_stays_off(source, call, listed, outcome, state):
    assert call("update", id="A", event=CLAIM)["data"] == {"result": "ok"}
    assert (source.state_of("A"), listed()) == ("in-progress", ["B"])
    call("update", id="A", event=completion(outcome))
    assert (source.state_of("A"), listed()) == (state, ["B"])


def test_a_person_can_put_a_task_back_or_close_it(source, call, listed):
    call("update", id="A", event=CLAIM)
    source.move("A", "ready")
    assert listed() == ["A", "B"]
    source.move("A", "done")
    call("update", id="A", event=completion())
    assert call("list")["data"]["tasks"][0]["terminal"] is True


def test_recurring_task_is_listed_again_only_once_complete(source, call, listed):
    source.behave(recurs=True)
    call("update", id="A", event=CLAIM)
    assert listed() == ["B"]
    call("update", id="A", event=completion())
    assert listed() == ["A", "B"]


def test_never_moving(source, call, listed):
    source.behave(moves=False)
    assert call("update", id="A", event=CLAIM)["data"] == {"result": "ok"}
    assert listed() == ["A", "B"]


def test_rejecting_claims(source, call, listed):
    source.behave(rejection="taken")
    assert call("update", id="A", event=CLAIM)["data"] == {"result": "rejected", "reason": "taken"}
    assert listed() == ["A", "B"]


def test_updates_at_the_same_time_are_all_kept(source, start, listed):
    source.add([{"id": str(n), "title": "t"} for n in range(8)])
    for process in [start("update", id=str(n), event=CLAIM) for n in range(8)]:
        assert process.wait() == 0
    assert listed() == ["A", "B"]
    assert len(source.journal.calls("update")) == 8


def test_a_failed_update_is_journalled_but_not_heard(source, call, listed):
    source.break_down("update", "fail", "down")
    assert call("update", id="A", event=CLAIM) == {"ok": False, "error": {"message": "down"}}
    assert listed() == ["A", "B"]
    assert (len(source.journal.updates("A")), source.journal.events("A")) == (1, [])
    source.recover()
    call("update", id="A", event=CLAIM)
    assert source.journal.events("A") == [CLAIM]


def test_crashing_printing_and_flooding(source, start):
    source.break_down("list", "crash", "boom")
    crashed = start("list")
    assert (crashed.wait(), crashed.stdout.read(), crashed.stderr.read()) == (1, "", "boom\n")
    source.break_down("list", "print", "not JSON")
    assert start("list").stdout.read() == "not JSON"
    source.break_down("list", "flood")
    assert len(start("list").stdout.read(5_000_000)) == 5_000_000


def test_hanging_with_a_child(bare, source, start):
    source.break_down(None, "hang")
    start("get", id="A")
    bare.expect.eventually("two processes", bare.processes, lambda seen: len(seen) == 2)
    assert [call["answer"] for call in source.journal.calls()] == [None]


def test_attempts_are_made_and_recorded(bare, source, call):
    server = bare.serve("api")
    source.attempt("list", "- fetch: http://${api}/x\n- read: /no/such/file")
    call("list")
    assert server.requests == ["GET /x HTTP/1.1"]
    assert [each["exit"] for each in source.journal.calls()[0]["attempts"]] == [0, 1]


def test_the_journal_refuses_a_request_that_breaks_the_protocol(source, call):
    call("update", id="A", event={"type": "claimed", "runId": "42"})
    with pytest.raises(ContractViolation, match="runId"):
        source.journal.calls()
