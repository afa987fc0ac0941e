"""At a terminal"""

from .. import given, then, when
from . import World


@given('a terminal running "{shell}"', example='a terminal running "zsh"')
def terminal(world: World, shell: str) -> None:
    """It is 80 columns wide. Without this step the terminal runs sh."""
    world.terminal.open(shell)


@when('I type "{text}"', example='I type "git sta\\t"')
def type_text(world: World, text: str) -> None:
    """`\\n` is Enter and `\\t` is Tab."""
    world.terminal.type(world.expand(text))


@when("I press {keys:list}", example='I press "C-b" and "d"')
def press(world: World, keys: list[str]) -> None:
    """Keys as tmux names them: `a`, `Down`, `Escape`, `C-c`."""
    for key in keys:
        world.terminal.press(key)


@then(
    "the terminal {verb:shows|stops showing} {phrases:list}",
    example='the terminal shows "TASK-1" and "running"',
)
def shows(world: World, verb: str, phrases: list[str]) -> None:
    """As `mentions` does. It stops showing only what it showed at an earlier step."""
    if verb == "shows":
        world.terminal.shows(phrases)
    else:
        world.terminal.stops_showing(phrases)
