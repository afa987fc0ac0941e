"""Configuration"""

from .. import given, then
from . import CrewWorld


@given(
    'the setting "{key}" is {value:rest}',
    example='the setting "orchestrator.maximumInProgress" is 1',
)
def setting(world: CrewWorld, key: str, value: str) -> None:
    """The value is YAML; `null` removes the key."""
    world.config.set(key, world.yaml(value))


@given("the settings:", doc="yaml", example="the settings:\ngit: {branchPrefix: bot}")
def settings(world: CrewWorld, docstring: str) -> None:
    """Merged into the config: mappings key by key, while lists replace and `null` removes."""
    world.config.change(world.yaml(docstring))


@given("crew has no config")
def no_config(world: CrewWorld) -> None:
    world.config.remove()


@then(
    'the config[ "{path}"] includes:',
    doc="yaml",
    example="the config includes:\nagents: {default: claude}",
)
def config_includes(world: CrewWorld, path: str | None, docstring: str) -> None:
    file = world.path(path) if path else None
    world.expect.includes("the config", lambda: world.config.on_disk(file), world.yaml(docstring))
