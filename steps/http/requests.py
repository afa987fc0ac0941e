"""Requests to a service"""

from .. import given, then, when
from . import World

REQUEST = 'I request "{line}"[ with the header[s] {headers:list}]'
BODY = " {joined:with|and} the body"


@given('the service is at "{address}"', example='the service is at "127.0.0.1:${port}"')
def service_is_at(world: World, address: str) -> None:
    """Where a request goes that has only a path. It has to be on this machine."""
    world.http.aim_at(address)


@when(
    REQUEST + "[" + BODY + ' "{body}"]',
    example='I request "GET /users" with the header "Accept: text/csv"',
)
def send(world: World, line: str, headers: list[str] | None, body: str | None) -> None:
    """It waits until the service listens. Its answer is in the texts `the response` and
    `the header "<header>" of the response`."""
    world.http.send(line, headers or [], body)


@when(
    REQUEST + BODY + ":",
    doc="exact",
    example='I request "POST /users" with the body:\n{"name": "Ada"}',
)
def send_lines(world: World, line: str, headers: list[str] | None, docstring: str) -> None:
    world.http.send(line, headers or [], docstring)


@then("the response has the status {status:d}", example="the response has the status 201")
def has_status(world: World, status: int) -> None:
    response = world.http.response
    world.expect.now(f"the status {status}", str(response), response.title[:3] == str(status))


@then('the response has no header "{header}"', example='the response has no header "Set-Cookie"')
def lacks_header(world: World, header: str) -> None:
    world.http.response.require_no_header(header)
