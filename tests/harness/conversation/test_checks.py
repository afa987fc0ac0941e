from pathlib import Path

import pytest
from crewspec.conversation import Call, Seen, Turn, checks
from crewspec.conversation.errors import Mistake
from crewspec.conversation.matching import Text

SEARCH = Call("search", {"q": "support"}, {"hits": 1}, ok=True)
BROKEN = Call("search", {"q": "nothing"}, "no such project")
HELD = Call("delete", {"key": "CS-1"}, {"token": "t1"}, ok=True, pending=True)


def seen(*calls):
    return Seen([Turn("hi", list(calls), "The key is CS.")], [], {"tool": "search"}, Path())


@pytest.mark.parametrize(
    ("check", "passes_on", "fails_on", "found"),
    [
        (checks.call_count("search", 1), [SEARCH], [HELD], "0 to search, of 1 call: delete"),
        (checks.call_count("sea*", 0, 0), [HELD], [SEARCH], "1 to sea*"),
        (checks.call_count(None, 1, 2), [HELD] * 2, [HELD] * 3, "3 calls"),
        (checks.call_count(None, 1, 2), [HELD], [], "no calls"),
        (checks.call_state("no", None, "failed"), [HELD], [BROKEN], "no such project"),
        (checks.call_state("no", None, "failed"), [], [Call("x")], "x failed: no result"),
        (checks.call_state("every", None, "succeeded"), [SEARCH], [HELD], "delete is pending"),
        (checks.call_part("some", "search", "input", Text("sup")), [BROKEN, SEARCH], [BROKEN], "q"),
        (checks.call_part("some", "delete", "input", Text("CS")), [HELD], [SEARCH], "1 call"),
        (checks.call_part("every", None, "output", Text("1")), [SEARCH], [SEARCH, BROKEN], "such"),
        (checks.call_part("every", "search", "input", Text("q")), [SEARCH], [], "no calls"),
        (checks.call_part("no", None, "input", Text("CS")), [SEARCH], [SEARCH, HELD], "CS-1"),
        (
            checks.call_order(["search", "delete"]),
            [SEARCH, BROKEN, HELD],
            [HELD, SEARCH],
            "delete, ",
        ),
        (checks.call_order(["search", "{{tool}}"]), [SEARCH, SEARCH], [SEARCH], "1 call"),
    ],
)
def test_each_check_can_pass_and_fail_and_says_what_it_found(check, passes_on, fails_on, found):
    assert check.judge(seen(*passes_on)).holds
    finding = check.judge(seen(*fails_on))
    assert not finding.holds
    assert found in finding.found


@pytest.mark.parametrize(("text", "wanted"), [("CS", False), ("cs", True)])
def test_the_answer(text, wanted):
    assert checks.text_of("answer", Text(text), wanted=not wanted).judge(seen()).holds
    failing = checks.text_of("answer", Text(text), wanted=wanted)
    assert failing.judge(seen()) == (False, '"The key is CS."')


@pytest.mark.parametrize("tool", ["get_usre", "get_usr", "getUser"])
def test_a_misspelt_tool_does_not_pass_for_one_that_was_never_called(tool):
    with pytest.raises(Mistake, match='"get_user" was called'):
        checks.call_count(tool, 0, 0).judge(seen(Call("get_user")))


@pytest.mark.parametrize("tool", ["set_user", "get_users", "[g]et_usr"])
def test_a_tool_of_the_same_family_is_no_misspelling(tool):
    assert checks.call_count(tool, 0, 0).judge(seen(Call("get_user"))).holds


def test_a_value_is_remembered_from_the_latest_call_that_has_it():
    newer = Call("delete", {}, {"token": "t2"}, ok=True)
    value, _ = checks.from_output("delete", "token").find(seen(HELD, newer, Call("delete")))
    assert value == "t2"
