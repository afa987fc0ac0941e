"""The claude and codex drivers, with the real programs and a stand-in model."""

import json
import sys

import pytest
from crewspec.fakes.models.server import ModelServer

pytestmark = getattr(pytest.mark, "real-agents")

SCRIPT = """
- when: Look around
  steps: [{run: echo token=t42}, {run: echo broken; exit 3}, {say: I found a token.}]
- when: Confirm t42
  steps: [{say: Confirmed.}]
- when: Ask Jira
  steps: [{call: {tool: TOOL, input: {query: support}}}, {say: It is CS.}]
- when: Go broke
  steps: [{run: echo first}, {fail: out of credit}]
- when: Take your time
  steps: [{run: "echo $$ > pid; exec sleep 100"}, {say: Rested.}]
"""
MCP_SERVER = """
    import json, sys
    for request in map(json.loads, sys.stdin):
        results = {
            "initialize": {
                "protocolVersion": request.get("params", {}).get("protocolVersion"),
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "jira", "version": "1"},
            },
            "tools/list": {"tools": [{"name": "find", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": '{"key": "CS"}'}]},
        }
        if "id" in request:
            result = results.get(request["method"], {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


@pytest.fixture(params=["claude", "codex"])
def driver(request):
    return request.param


@pytest.fixture
def server(project, driver):
    mcp = {"command": sys.executable, "args": [str(project.write("jira.py", MCP_SERVER))]}
    tool = {"claude": "mcp__jira__find", "codex": "mcp__jira.find"}[driver]
    with ModelServer(SCRIPT.replace("TOOL", tool)) as server:
        project.environment |= server.sign_in(project.home)
        project.write("mcp.json", json.dumps({"mcpServers": {"jira": mcp}}))
        with (project.home / ".codex/config.toml").open("a") as config:
            config.write("[mcp_servers.jira]\n")
            config.writelines(f"{key} = {json.dumps(value)}\n" for key, value in mcp.items())
        flags = {
            "claude": "--mcp-config mcp.json --dangerously-skip-permissions",
            "codex": "--dangerously-bypass-approvals-and-sandbox",
        }
        project.configure(driver=driver, command=f"{driver} {flags[driver]}")
        yield server


def test_turns_share_a_session_and_runs_do_not(project, server, driver):
    project.scenario(
        r"""
        When I say "--help\nLook around"
        Then there were exactly 2 calls
        And the input of some call contains "echo token"
        And some call succeeded
        And some call failed
        And the answer contains "I found a token."
        When I remember /token=(\w+)/ from the output of "*" as "token"
        And I say "Confirm {{token}}"
        Then there were exactly 0 calls in the last turn
        And the answer contains "Confirmed."
        """,
        "@repeat:2",
    )
    assert project.run("--jobs", "2").returncode == 0
    last_requests = [turn for turn in server.turns() if turn.reply.say == "Confirmed."]
    earlier = [sum("Look around" in text for _, text in turn.history) for turn in last_requests]
    assert earlier == [1, 1]
    usages = [turn["usage"] for turn in project.events("turn")]
    assert [(u["input_tokens"], u["output_tokens"]) for u in usages] == [(300, 30), (100, 10)]
    if driver == "claude":
        assert usages[0]["cost_usd"] == pytest.approx(3 * usages[1]["cost_usd"])


def test_one_scenario_sees_an_mcp_call_of_either(project, server):
    project.scenario('''
        When I say "Ask Jira"
        Then the input of every call to "mcp__jira__find" includes:
          """
          query: support
          """
        And the output of every call to "mcp__jira__find" includes:
          """
          key: CS
          """
        And no call failed
    ''')
    assert project.run().returncode == 0


def test_an_api_error_is_a_breakdown_and_no_answer(project, server):
    project.scenario('When I say "Go broke"\nThen the answer does not contain "sorry"')
    assert project.run().returncode == 1
    [problem], [turn] = project.events("problem"), project.events("turn")
    assert (problem["source"], "out of credit" in problem["message"]) == ("agent", True)
    assert len(turn["calls"]) == 1


def test_a_time_out_leaves_no_tool_running(project, server, driver):
    [agent] = json.loads((project.folder / "crewspec.yaml").read_text())["agents"].values()
    project.configure(**agent, timeout=20)
    project.scenario("""
        And the clean-up command "! ps -o state= -p $(cat pid) | grep -v Z"
        When I say "Take your time"
        Then no call failed
    """)
    assert project.run().returncode == 1
    assert (project.folder / "pid").exists()
    [problem] = project.events("problem")
    assert "timed out after 20 s" in problem["message"]
