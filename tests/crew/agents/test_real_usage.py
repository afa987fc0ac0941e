"""What crew counts, beside what the stand-in model served to the real CLIs."""

import json

import pytest
from crewspec.fakes.models.apis import INPUT_TOKENS, OUTPUT_TOKENS

pytestmark = getattr(pytest.mark, "real-agents")

SCRIPT = """
- {when: Think it over, steps: [{say: Tangerine.}]}
- {when: Carry on, steps: [{say: Carrying on now.}]}
- {when: Once more, steps: [{say: Followed up.}]}
"""
WITH_A_TOOL = SCRIPT.replace("[{say: Tangerine", "[{run: echo from a tool}, {say: Tangerine")


SUBAGENTS = {
    "claude": "{tool: Agent, input: {description: Help, prompt: Carry on}}",
    "codex": "{tool: multi_agent_v1.spawn_agent, input: {message: Carry on}}",
}


class Task:
    def __init__(self, world, model, agent):
        self.world, self.model, self.agent = world, model, agent
        world.repos.clone("alpha")
        (world.home / "todo.txt").write_text("Think it over repo:alpha id:one\n")
        world.config.change({"sources": None, "agents": None})
        world.config.change({"agents": {"default": agent, "profiles": {agent: {}}}})
        world.config.change({"sandbox": {"network": [model.url.removeprefix("http://")]}})

    def crew(self, *words, check=True):
        return self.world.crew.run(words, check=check).stdout

    def until_said(self, words, times=1):
        self.world.expect.eventually(
            f"{words} in the log",
            lambda: self.crew("log", "one", check=False),
            lambda text: text.count(words) >= times,
        )

    def usage(self):
        (task,) = json.loads(self.crew("report", "--json"))["tasks"]
        return task["usage"]

    def compare(self):
        # codex and gemini keep no record of what their requests for a title take.
        replies = len(self.model.requests if self.agent == "claude" else self.model.turns())
        served = {"input": replies * INPUT_TOKENS, "output": replies * OUTPUT_TOKENS}
        assert self.usage()["tokens"] == served | {"cacheRead": 0, "cacheWrite": 0}


@pytest.mark.parametrize("confined", [pytest.param(True, marks=pytest.mark.sandbox), False])
@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_tokens_are_those_that_were_served(world, stand_in_model, agent, confined):
    # An unconfined agent would wait for approval of the tool.
    stand_in_model.follow(WITH_A_TOOL if confined else SCRIPT)
    if not confined:
        world.env |= {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    task = Task(world, stand_in_model, agent)
    task.crew("start")
    task.until_said("Tangerine.")
    task.compare()
    task.crew("pause", "one")
    task.compare()
    task.crew("resume", "one")
    task.until_said("Carrying on now.")
    task.compare()
    task.crew("pause", "one")
    task.crew("resume", "one", "--fresh")
    task.until_said("Tangerine.", times=2)
    task.crew("done", "--task", "one", "--outcome", "failed")
    task.crew("resume", "one", "--message", "Once more")
    task.until_said("Followed up.")
    task.compare()
    task.crew("cleanup", "one")
    task.compare()
    assert ("costUsd" in task.usage()) == (agent == "claude")
    task.until_said("| from a tool" if confined and agent != "gemini" else "Tangerine.")


@pytest.mark.sandbox
@pytest.mark.parametrize("agent", SUBAGENTS)
def test_a_subagents_tokens_count(world, stand_in_model, agent):
    steps = f"[{{call: {SUBAGENTS[agent]}}}, {{run: sleep 2}}, {{say: Tangerine"
    stand_in_model.follow(SCRIPT.replace("[{say: Tangerine", steps))
    task = Task(world, stand_in_model, agent)
    task.crew("start")
    task.until_said("Tangerine.")
    assert any(turn.reply.say == "Carrying on now." for turn in stand_in_model.turns())
    task.crew("pause", "one")
    task.compare()
