"""Loopback servers"""

from .. import given, then
from . import World


@given('a loopback server "{name}"', example='a loopback server "registry"')
def loopback_server(world: World, name: str) -> None:
    """It answers any HTTP request. `${<name>}` stands for its host and port."""
    world.serve(name)


@then('the server "{name}" was {never?never }reached', example='the server "registry" was reached')
def server_reached(world: World, name: str, never: bool) -> None:
    requests = world.server(name).requests
    if never:
        world.absent(f"no request to {name}", requests)
    else:
        world.expect.eventually(f"a request to {name}", lambda: requests)
