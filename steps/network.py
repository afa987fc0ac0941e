"""The network and the forge"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import given, then

if TYPE_CHECKING:
    from harness.world import World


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


@then("crew itself contacted no forge", example="crew itself contacted no forge")
def forge_blind(world: World) -> None:
    """No call of `gh` but the agent's own, and no request through the proxy variables."""
    world.absent("no call of gh by crew", world.forge.gh_calls("crew"))
    world.absent("no network request", world.forge.requests)


@then("the agent called gh {count:d} time[s]", example="the agent called gh 1 time")
def agent_called_gh(world: World, count: int) -> None:
    world.expect.equal("the agent's calls of gh", lambda: len(world.forge.gh_calls("agent")), count)
