"""What crew counts, beside what the stand-in model served to the real CLIs."""

import json

import pytest

from fakes.models.apis import INPUT_TOKENS, OUTPUT_TOKENS

pytestmark = getattr(pytest.mark, "real-agents")

SCRIPT = """
- {when: Think it over, steps: [{say: Tangerine.}]}
- {when: Carry on, steps: [{say: Carrying on now.}]}
- {when: Once more, steps: [{say: Followed up.}]}
"""
WITH_A_TOOL = SCRIPT.replace("[{say: Tangerine", "[{run: echo from a tool}, {say: Tangerine")


@pytest.mark.parametrize("confined", [pytest.param(True, marks=pytest.mark.sandbox), False])
@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_tokens_are_those_that_were_served(world, stand_in_model, agent, confined):
    def crew(*words):
        return world.crew.run(words, check=True).stdout

    def until_said(words, times=1):
        def log():
            return world.crew.run(["log", "one"], check=False).stdout

        world.expect.eventually(f"{words} in the log", log, lambda text: text.count(words) >= times)

    def compare():
        # codex asks for a title in a thread of which it keeps no record.
        replies = len(stand_in_model.turns() if agent == "codex" else stand_in_model.requests)
        (task,) = json.loads(crew("report", "--json"))["tasks"]
        served = {"input": replies * INPUT_TOKENS, "output": replies * OUTPUT_TOKENS}
        assert task["usage"]["tokens"] == served | {"cacheRead": 0, "cacheWrite": 0}
        return task["usage"]

    # An unconfined agent would wait for approval of the tool.
    stand_in_model.follow(WITH_A_TOOL if confined else SCRIPT)
    world.env |= {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"} if not confined else {}
    world.repos.clone("alpha")
    (world.home / "todo.txt").write_text("Think it over repo:alpha id:one\n")
    world.config.change({"sources": None, "agents": None})
    world.config.change(
        {
            "agents": {"default": agent, "profiles": {agent: {}}},
            "sandbox": {"network": [stand_in_model.url.removeprefix("http://")]},
        }
    )
    crew("start")
    until_said("Tangerine.")
    compare()
    crew("pause", "one")
    compare()
    crew("resume", "one")
    until_said("Carrying on now.")
    compare()
    crew("pause", "one")
    crew("resume", "one", "--fresh")
    until_said("Tangerine.", times=2)
    crew("done", "--task", "one", "--outcome", "failed")
    crew("resume", "one", "--message", "Once more")
    until_said("Followed up.")
    compare()
    crew("cleanup", "one")
    assert ("costUsd" in compare()) == (agent == "claude")
    until_said("from a tool" if confined else "Tangerine.")
