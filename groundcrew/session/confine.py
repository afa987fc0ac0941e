"""The process that a session's wrapper runs, and its environment."""

import os

from groundcrew.sandbox import runner
from groundcrew.session.model import Launch


def inherited_environment(launch: Launch) -> dict[str, str]:
    """What the agent gets of crew's own environment."""
    return dict(os.environ)


def agent_process(launch: Launch, environment: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """What to run, and with which variables, for the agent's script to get `environment`."""
    runner.require()
    return ["/bin/sh", str(launch.folder.agent_script)], environment
