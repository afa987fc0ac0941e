"""The sandbox and the real agent CLIs"""

from __future__ import annotations

import signal
from typing import TYPE_CHECKING

from . import given, then, when

if TYPE_CHECKING:
    from collections.abc import Callable

    from psutil import Process

    from fakes.models.server import ModelServer
    from harness.world import World


@then(
    'the agent of "{task}" cannot:',
    doc="script",
    example='the agent of "TASK-1" cannot:\n- read: ${HOME}/notes.md',
)
def cannot(world: World, task: str, docstring: str) -> None:
    """It tries each action, and each has to fail, though not for want of a program."""
    for result in world.agents.order(task, docstring):
        world.crew.look_at(result)
        world.expect.now("the action to be refused", str(result), result.exit_code not in (0, 127))


@when(
    'the supervisor of "{task}" is {how:frozen|killed}',
    example='the supervisor of "TASK-1" is killed',
)
def signal_supervisor(supervisor_of: Callable[[str], Process], task: str, how: str) -> None:
    """SIGSTOP or SIGKILL for the process beside a confined agent."""
    supervisor_of(task).send_signal(signal.SIGSTOP if how == "frozen" else signal.SIGKILL)


@given("crew runs as {user:root|an ordinary user}", example="crew runs as an ordinary user")
def runs_as(world: World, user: str) -> None:
    """In a user namespace. Steps that look at tmux do not see that user's sessions."""
    number = 0 if user == "root" else 1000
    become = [world.real("unshare"), f"--map-user={number}", f"--map-group={number}"]
    world.crew.command = [*become, *world.crew.command]


@given(
    'the remote of "{repo}" is served over {protocol:HTTPS|SSH} as "{name}"',
    example='the remote of "alpha" is served over SSH as "forge"',
)
def served(
    world: World, serve_remote: Callable[[str, str], str], repo: str, protocol: str, name: str
) -> None:
    """On loopback, as `${<name>}`. The login is in git's credential store, or in an ssh-agent."""
    world.names[name] = serve_remote(repo, protocol)


@given(
    "the real agent CLIs, with a model that follows:",
    doc="yaml",
    example="the real agent CLIs, with a model that follows:\n"
    "- when: Fix the login\n  steps: [{run: crew done}, {say: Finished.}]",
)
def real_agents(world: World, stand_in_model: ModelServer, docstring: str) -> None:
    """`${model}` stands for the host and port of the stand-in. Tag the scenario @real-agents."""
    stand_in_model.follow(world.expand(docstring))


@then(
    "the model's latest request {verb:holds|lacks} {texts:list}",
    example='the model\'s latest request holds "Fix the login" and "Carry on"',
)
def model_request(world: World, stand_in_model: ModelServer, verb: str, texts: list[str]) -> None:
    """Anywhere in it: the conversation so far, the model's name, or its settings."""
    wanted = [world.expand(text) for text in texts]
    world.expect.eventually(
        f"a request that {verb} {wanted}",
        lambda: [
            [text for text in wanted if text in str(turn.body)]
            for turn in stand_in_model.turns()[-1:]
        ],
        lambda seen: seen == [wanted if verb == "holds" else []],
    )
