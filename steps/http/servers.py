"""Stand-in servers"""

from .. import given, then
from . import World

ANSWERS = 'the server "{name}" answers "{asked}" '


@given('a loopback server "{name}"', example='a loopback server "registry"')
def loopback_server(world: World, name: str) -> None:
    """`${<name>}` stands for its host and port. Until it is told what to answer, it says 200."""
    world.serve(name)


@given(
    ANSWERS + 'with {status:d}[ and "{body}"]',
    example='the server "api" answers "GET /users/[..]" with 404 and "no such user"',
)
def answers(world: World, name: str, asked: str, status: int, body: str | None) -> None:
    """Answers to the same request come in turn, and the last one stays. From now on, a request
    that the server has no answer for gets 501, and fails the scenario."""
    world.named_server(name).answer(asked, status, body or "")


@given(
    ANSWERS + "with {status:d} and:",
    doc="exact",
    example='the server "api" answers "GET /users" with 200 and:\n[{"name": "Ada"}]',
)
def answers_lines(world: World, name: str, asked: str, status: int, docstring: str) -> None:
    world.named_server(name).answer(asked, status, docstring + "\n")


@given(
    ANSWERS + "like this:",
    doc="answer",
    example='the server "api" answers "GET /" like this:\nstatus: 429\nheaders: {Retry-After: 1}',
)
def answers_in_full(world: World, name: str, asked: str, docstring: str) -> None:
    """With any of `status`, `headers`, `body`, `delay` in seconds, and `hang up: true`."""
    world.named_server(name).answer_as_written(asked, docstring)


@then(
    'the server "{name}" received "{asked}"[ {count:d} time[s]]',
    example='the server "api" received "POST /users" 2 times',
)
@then(
    'the server "{name}" never received "{asked}"',
    example='the server "api" never received "DELETE [..]"',
)
def received(world: World, name: str, asked: str, count: int | None = 0) -> None:
    """To check more, use the texts `the request to "<name>"`, which is the latest one's body,
    `the header "<header>" of the request to "<name>"` and `the request log of "<name>"`."""
    world.named_server(name).require(asked, count)


@then(
    'the request to "{name}" has no header "{header}"',
    example='the request to "api" has no header "Authorization"',
)
def request_lacks_header(world: World, name: str, header: str) -> None:
    world.named_server(name).latest().require_no_header(header)


@then('the server "{name}" was {never?never }reached', example='the server "registry" was reached')
def server_reached(world: World, name: str, never: bool) -> None:
    """By any connection, even one that says nothing."""
    requests = world.server(name).requests
    if never:
        world.absent(f"no request to {name}", requests)
    else:
        world.expect.eventually(f"a request to {name}", lambda: requests)
