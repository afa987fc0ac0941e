"""The sandbox and the real agent CLIs"""

import signal
from collections.abc import Iterator

from .. import given, then, when
from . import CrewWorld, ModelServer, control, matchers


@then(
    'the agent of "{task}" cannot:',
    doc="attempts",
    example='the agent of "TASK-1" cannot:\n- read: ${HOME}/notes.md',
)
def cannot(world: CrewWorld, task: str, docstring: str) -> None:
    """It tries each action, and each has to fail. As a control, each then has to succeed
    unconfined, in a copy of the world as it was at this step."""
    control.expect_refusal(world, task, docstring)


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
    request = world.subject("the model's latest request", lambda: _latest(stand_in_model))
    if verb == "holds":
        request.has(matchers.CONTAINS_ALL, texts)
    else:
        request.lacks(matchers.CONTAINS_ANY, texts, wait=True)


def _latest(model: ModelServer) -> str | None:
    """Its texts, and then the whole, in which a setting reads `'effort': 'low'`."""
    turns = model.turns()
    return "\n".join([*_texts_in(turns[-1].body), str(turns[-1].body)]) if turns else None


def _texts_in(value: object) -> Iterator[str]:
    """As they read: escapes would hide a text with a quote or a line break in it."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from _texts_in(part)
    elif isinstance(value, str):
        yield value
