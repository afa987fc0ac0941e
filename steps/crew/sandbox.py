"""The sandbox and the real agent CLIs"""

import signal
from collections.abc import Iterator

from .. import given, then, when
from . import CrewWorld, ModelServer, Vendors, control, matchers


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


@given(
    "claude and codex have a subscription whose token {state:is fresh|has run out}",
    example="claude and codex have a subscription whose token has run out",
)
def subscription(world: CrewWorld, vendors: Vendors, state: str) -> None:
    """In place of their keys. Each refresh token works once, and its second use ends the login."""
    for name in ("ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"):
        world.env.pop(name, None)
    world.env |= vendors.subscribe(world.home, fresh=state == "is fresh")


@given(
    'the token {how:runs out|is replaced} just as the model is told "{text}"',
    example='the token runs out just as the model is told "half way"',
)
def token_changes(world: CrewWorld, vendors: Vendors, how: str, text: str) -> None:
    """In the user's own files too, as after a night's sleep or a renewal by the user's own CLI."""
    vendors.once_told(text, lambda: vendors.subscribe(world.home, fresh=how == "is replaced"))


@then("the login was renewed {count:d} time[s]", example="the login was renewed 1 time")
def renewed(world: CrewWorld, vendors: Vendors, count: int) -> None:
    """And no renewal was refused."""
    world.expect.equal(
        "the renewals granted and refused",
        lambda: (vendors.renewals, vendors.refused_renewals),
        (count, 0),
    )


@then(
    "the model's {which:first|latest} request {verb:holds|lacks} {texts:list}",
    example='the model\'s latest request holds "Fix the login" and "Carry on"',
)
def model_request(
    world: CrewWorld, stand_in_model: ModelServer, which: str, verb: str, texts: list[str]
) -> None:
    """Anywhere in it: the conversation so far, the model's name, or its settings."""
    request = world.subject(f"the model's {which} request", lambda: _turn(stand_in_model, which))
    if verb == "holds":
        request.has(matchers.CONTAINS_ALL, texts)
    else:
        request.lacks(matchers.CONTAINS_ANY, texts, wait=True)


def _turn(model: ModelServer, which: str) -> str | None:
    """Its texts, and then the whole, in which a setting reads `'effort': 'low'`."""
    if not (turns := model.turns()):
        return None
    body = turns[0 if which == "first" else -1].body
    return "\n".join([*_texts_in(body), str(body)])


def _texts_in(value: object) -> Iterator[str]:
    """As they read: escapes would hide a text with a quote or a line break in it."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from _texts_in(part)
    elif isinstance(value, str):
        yield value
