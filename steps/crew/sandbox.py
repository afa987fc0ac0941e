"""The sandbox and the real agent CLIs"""

import signal

from .. import given, then, when
from . import CrewWorld, ModelServer


@then(
    'the agent of "{task}" cannot:',
    doc="script",
    example='the agent of "TASK-1" cannot:\n- read: ${HOME}/notes.md',
)
def cannot(world: CrewWorld, task: str, docstring: str) -> None:
    """It tries each action, and each has to fail, though not for want of a program."""
    for result in world.agents.order(task, docstring):
        world.commands.look_at(result)
        world.expect.now("the action to be refused", str(result), result.exit_code not in (0, 127))


@when(
    'the supervisor of "{task}" is {how:frozen|killed}',
    example='the supervisor of "TASK-1" is killed',
)
def signal_supervisor(world: CrewWorld, task: str, how: str) -> None:
    """SIGSTOP or SIGKILL for the process beside a confined agent."""
    world.agents.live(task)
    supervisor = world.tmux.supervisor_of(task)
    supervisor.send_signal(signal.SIGSTOP if how == "frozen" else signal.SIGKILL)


@given(
    'the remote of "{repo}" is served over {protocol:HTTPS|SSH} as "{name}"',
    example='the remote of "alpha" is served over SSH as "forge"',
)
def served(world: CrewWorld, repo: str, protocol: str, name: str) -> None:
    """On loopback, as `${<name>}`. The login is in git's credential store, or in an ssh-agent."""
    world.names[name] = world.repos.serve(repo, protocol)


@given(
    "the real agent CLIs, with a model that follows:",
    doc="yaml",
    example="the real agent CLIs, with a model that follows:\n"
    "- when: Fix the login\n  steps: [{run: crew done}, {say: Finished.}]",
)
def real_agents(world: CrewWorld, stand_in_model: ModelServer, docstring: str) -> None:
    """`${model}` stands for the host and port of the stand-in. Tag the scenario @real-agents."""
    stand_in_model.follow(world.expand(docstring))


@then(
    "the model's latest request {verb:holds|lacks} {texts:list}",
    example='the model\'s latest request holds "Fix the login" and "Carry on"',
)
def model_request(
    world: CrewWorld, stand_in_model: ModelServer, verb: str, texts: list[str]
) -> None:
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
