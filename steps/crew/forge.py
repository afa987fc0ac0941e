"""The forge"""

from .. import then
from . import CrewWorld


@then("crew itself contacted no forge")
def forge_blind(world: CrewWorld) -> None:
    """No call of `gh` but the agent's own, and no request through the proxy variables."""
    world.forge.require_watching()
    world.absent("no call of gh by crew", world.forge.gh_calls("crew"))
    world.absent("no network request", world.forge.requests)


@then("the agent called gh {count:d} time[s]", example="the agent called gh 1 time")
def agent_called_gh(world: CrewWorld, count: int) -> None:
    world.forge.require_watching()
    world.expect.equal("the agent's calls of gh", lambda: len(world.forge.gh_calls("agent")), count)
