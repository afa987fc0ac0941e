"""Whether an agent provides what a scenario's `@needs` asks for."""

import re
import threading
from collections.abc import Collection

from .child_process import PipedChild, plain
from .config import Agent, Listing
from .errors import Breakdown, Mistake
from .reporting import harmless
from .run_context import RunContext


def unmet(agent: Agent, needs: Collection[str], provided: Collection[str]) -> str:
    """What to tell the user, or nothing if all are provided."""
    missing = ", ".join(sorted(set(needs) - {thing.lower() for thing in provided}))
    if not missing:
        return ""
    advice = "if it does, say so under `provides` in crewspec.yaml"
    if isinstance(agent.settings.provides, Listing):
        advice = f"its `provides` command lists: {', '.join(provided) or 'nothing'}"
    return harmless(f'this needs {missing}, which "{agent.name}" does not provide; {advice}')


class Provisions:
    """Runs each agent's `provides` command once, when a scenario first needs something of it."""

    def __init__(self) -> None:
        self._listed: dict[str, list[str] | Breakdown] = {}

    def require(self, agent: Agent, needs: Collection[str]) -> None:
        if needs and (problem := unmet(agent, needs, self._of(agent))):
            raise Mistake(problem)

    def _of(self, agent: Agent) -> list[str]:
        provides = agent.settings.provides
        if not isinstance(provides, Listing):
            return provides
        key = f"{agent.folder}\0{agent.name}"
        if key not in self._listed:
            try:
                self._listed[key] = _names_from(provides.command, agent)
            except Breakdown as error:
                self._listed[key] = error
        if isinstance(listed := self._listed[key], Breakdown):
            problem = f'the `provides` command of "{agent.name}" {listed}\n{listed.output}'
            raise Mistake(harmless(problem.strip()))
        return listed


def _names_from(command: str, agent: Agent) -> list[str]:
    with RunContext(agent, 0, threading.Event()) as context:
        child = PipedChild(context, context.settings.shell, [command])
        child.end_input()
        output = "".join(child.output(context.settings.timeout, "its end"))
        if code := child.exit_code():
            raise child.breakdown(f"exited with {code}")
    return re.findall(r"[^\s,\ufeff]+", plain(output))
