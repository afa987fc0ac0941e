"""What the claude driver makes of a turn's figures. test_real_agents.py has the real program."""

import json
import shlex

import pytest
from crewspec.conversation.config import ClaudeSettings
from crewspec.conversation.drivers import start_driver
from crewspec.conversation.turns import Turn, Usage


@pytest.mark.parametrize(
    ("reported", "usage"),
    [
        ({"input_tokens": 3, "cache_read_input_tokens": 40, "output_tokens": 5}, Usage(43, 5)),
        ({"input_tokens": 0, "cache_read_input_tokens": None}, Usage(0, None)),
        ({"output_tokens": 5}, Usage(None, 5)),
    ],
)
def test_cached_tokens_count_and_a_missing_figure_is_not_zero(context_for, reported, usage):
    result = json.dumps({"type": "result", "result": "Hi", "usage": reported})
    command = shlex.join(["sh", "-c", f"read line; echo {shlex.quote(result)}"])
    driver, turn = start_driver(context_for(settings=ClaudeSettings(command=command))), Turn("Hi")
    driver.take(turn)
    driver.close(1)
    assert turn.usage == usage
