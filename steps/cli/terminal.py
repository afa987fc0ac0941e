"""At a terminal"""

from .. import given, when
from . import World


@when(
    'I run "{command}"[ in "{path}"] on a terminal[ of {columns:d} columns and {lines:d} lines]',
    example='I run "less notes.md" on a terminal',
)
def run(
    world: World, command: str, path: str | None, columns: int | None, lines: int | None
) -> None:
    """It is left running, at 80 columns and 30 lines. `it succeeds` waits for it to end."""
    size = (lines, columns) if lines and columns else None
    world.terminal.start(command, size, world.path(path) if path else None)


@when('I answer "{prompt}" with "{text}"', example='I answer "Name?" with "Ada"')
def answer(world: World, prompt: str, text: str) -> None:
    """Waits for the prompt to be printed anew, types the text and presses Enter."""
    world.terminal.answer(world.expand(prompt), world.expand(text))


@given('a terminal running "{shell}"', example='a terminal running "zsh"')
def terminal(world: World, shell: str) -> None:
    """It is 80 columns wide. Typing with no terminal opens one that runs sh."""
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
