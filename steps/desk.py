"""At a terminal"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import given, rows, then, when

if TYPE_CHECKING:
    from harness.desk import Desk
    from harness.world import World


@given('a terminal running "{shell}"', example='a terminal running "zsh"')
def terminal(desk: Desk, shell: str) -> None:
    """bash, zsh or fish, 80 columns wide. Without this step the terminal runs sh."""
    desk.open(shell)


@given("the terminal is inside crew's tmux", example="the terminal is inside crew's tmux")
def inside_tmux(world: World, desk: Desk) -> None:
    """In a session of the person's own, named `mine`."""
    desk.type('tmux -L "$GROUNDCREW_TMUX_SOCKET" new-session -s mine "PATH=$PATH sh"\n')
    world.expect.equal("the attached sessions", desk.sessions_shown, ["mine"])


@when("I open the dashboard", example="I open the dashboard")
def open_dashboard(world: World, desk: Desk) -> None:
    desk.run_crew(world.operations.status(watch=True))


@when('I attach[ to "{task}"]', example='I attach to "TASK-1"')
def attach(world: World, desk: Desk, task: str | None) -> None:
    desk.run_crew(world.operations.attach(task))


@when('I type "{text}"', example='I type "crew sta\\t"')
def type_text(world: World, desk: Desk, text: str) -> None:
    """`\\n` is Enter and `\\t` is Tab."""
    desk.type(world.expand(text))


@when("I press {keys:list}", example='I press "C-b" and "d"')
def press(desk: Desk, keys: list[str]) -> None:
    """Keys as tmux names them: `a`, `Down`, `Escape`, `C-c`."""
    for key in keys:
        desk.press(key)


@then(
    "the terminal {verb:shows|stops showing} {phrases:list}",
    example='the terminal shows "TASK-1" and "running"',
)
def shows(world: World, desk: Desk, verb: str, phrases: list[str]) -> None:
    def holds(screen: str) -> bool:
        found = [world.output.mentions(screen, world.expand(phrase)) for phrase in phrases]
        return all(found) if verb == "shows" else not any(found)

    world.expect.eventually(f"a terminal that {verb} {phrases}", desk.screen, holds)


@then('the terminal is attached to "{task}"', example='the terminal is attached to "TASK-1"')
def attached(world: World, desk: Desk, task: str) -> None:
    wanted = [world.contract.session_name(task)]
    world.expect.equal("the attached sessions", desk.sessions_shown, wanted)


@when(
    "I run init on a terminal, answering:",
    columns=("question", "answer"),
    example="I run init on a terminal, answering:\n| question | answer |\n| clones | ~/dev |",
)
def answer_init(world: World, datatable: list[list[str]]) -> None:
    """Each question is a part of its prompt, and an empty answer takes the default."""
    terminal = world.crew.on_terminal(world.operations.init())
    for row in rows(datatable):
        terminal.answer(row["question"], world.expand(row.get("answer", "")))
    terminal.wait().succeeded()
