"""Holds the concepts that import rules cannot hold to their one home."""

import re
from pathlib import Path

import pytest

import groundcrew

PACKAGE = Path(groundcrew.__file__).parent
STATE = '"(provisioning|running|paused|complete)"'


@pytest.mark.parametrize(
    ("pattern", "homes"),
    [
        (
            rf"\.state ([!=]=|(not )?in) \(?{STATE}|match \w+\.state",
            {"run/record.py", "run/condition.py"},
        ),
        (r"""[\[(]"tmux", "-|tmux\._|capture-pane""", {"session/tmux.py"}),
        # What runs inside the sandbox calls the agent's own git, and cannot import crew.
        (r"""[\[(]"git", (\*|"-|"[a-z-]+",)""", {"git/__init__.py", "sandbox/inside/lfs.py"}),
        (r"ANTHROPIC_|anthropic\.com", {"agents/presets/claude.py"}),
        (r"OPENAI_|openai\.com", {"agents/presets/codex.py"}),
    ],
    ids=["a run's state", "tmux commands", "git commands", "claude", "codex"],
)
def test_only_its_home_knows(pattern, homes):
    knowing = [file for file in PACKAGE.rglob("*.py") if re.search(pattern, file.read_text())]
    assert {str(file.relative_to(PACKAGE)) for file in knowing} == homes
