"""The acp driver, with the real gemini and opencode and a stand-in model."""

import pytest
from crewspec.fakes.models.server import ModelServer

pytestmark = getattr(pytest.mark, "real-agents")

SCRIPT = """
- when: Look around
  steps: [{run: echo token=t42 | tee made}, {run: touch made; exit 3}, {say: I found a token.}]
- when: Confirm t42
  steps: [{say: Confirmed.}]
- when: Go broke
  steps: [{fail: out of credit}]
"""
COMMANDS = {"gemini": "gemini --acp --skip-trust", "opencode": "opencode acp"}


@pytest.fixture
def server(project):
    with ModelServer(SCRIPT) as server:
        project.environment |= server.sign_in(project.home)
        yield server


@pytest.mark.parametrize("cli", COMMANDS)
def test_a_session_with_calls_a_second_turn_and_an_api_error(project, server, cli):
    project.configure(driver="acp", command=COMMANDS[cli], permissions="allow")
    project.scenario(r"""
        When I say "Look around"
        Then there were exactly 2 calls to "execute"
        And the input of some call contains "echo token"
        And the answer matches /^I found a token.$/
        When I remember /token=(\w+)/ from the output of "execute" as "token"
        And I say "Confirm {{token}}"
        Then the answer matches /^Confirmed.$/
        When I say "Go broke"
        Then the answer does not contain "sorry"
    """)
    assert project.run().returncode == 1
    assert [check["status"] for check in project.events("check")] == [
        *["passed"] * 5,
        "not reached",
    ]
    [problem] = project.events("problem")
    assert "out of credit" in problem["message"]
    first, second, _ = project.events("turn")
    assert (second["usage"]["input_tokens"], second["usage"]["output_tokens"]) == (100, 10)
    if cli == "gemini":
        assert first["usage"] == {"input_tokens": 300, "output_tokens": 30}
    else:
        assert first["usage"] == {"cost_usd": pytest.approx(3 * second["usage"]["cost_usd"])}
        assert [call["ok"] for call in first["calls"]] == [True, False]


def test_by_default_what_needs_a_permission_is_not_done(project, server):
    project.configure(driver="acp", command=COMMANDS["gemini"])
    project.scenario('When I say "Look around"\nThen every call to "execute" failed')
    assert project.run().returncode == 0
    assert not (project.folder / "made").exists()
