"""Sessions"""

from .. import given, then, when
from . import CrewWorld, matchers


@given(
    'a session for "{task}" that crew did not start',
    example='a session for "TASK-2" that crew did not start',
)
def stray_session(world: CrewWorld, task: str) -> None:
    world.tmux.start_for(task)


@when('the session of "{task}" is killed', example='the session of "TASK-1" is killed')
def kill_session(world: CrewWorld, task: str) -> None:
    world.tmux.kill_for(task)


@then('the session of "{task}" is alive', example='the session of "TASK-1" is alive')
def alive(world: CrewWorld, task: str) -> None:
    world.expect.equal(f"the session of {task}", lambda: world.tmux.state_of(task), "alive")


@then('the session of "{task}" ends', example='the session of "TASK-1" ends')
def ends(world: CrewWorld, task: str) -> None:
    """It had an agent, and is gone now or soon."""
    world.agents.latest(task)
    world.expect.equal(f"the session of {task}", lambda: world.tmux.state_of(task), "absent")


@then('"{task}" has no session', example='"TASK-1" has no session')
def no_session(world: CrewWorld, task: str) -> None:
    state = world.tmux.state_of(task)
    world.absent(f"no session of {task}", None if state == "absent" else state)


@then("there {verb:is|are} {count:d} session[s]", example="there is 1 session")
def session_count(world: CrewWorld, count: int) -> None:
    world.expect.eventually(
        f"{count} sessions", world.tmux.sessions, lambda seen: len(seen) == count
    )


@then('the screen of "{task}" shows "{text}"', example='the screen of "TASK-1" shows "Thinking"')
def screen_shows(world: CrewWorld, task: str, text: str) -> None:
    """As `mentions` does."""
    screen = world.subject(f"the screen of {task}", lambda: world.tmux.screen_of(task))
    screen.has(matchers.MENTIONS_ALL, [text])


@given("the terminal is inside crew's tmux")
def inside_tmux(world: CrewWorld) -> None:
    """In a session of the person's own, named `mine`."""
    world.terminal.type('tmux -L "$GROUNDCREW_TMUX_SOCKET" new-session -s mine "PATH=$PATH sh"\n')
    world.expect.equal("the attached sessions", world.tmux.attached, ["mine"])


@when('I attach[ to "{task}"]', example='I attach to "TASK-1"')
def attach(world: CrewWorld, task: str | None) -> None:
    world.terminal.run(world.crew, world.operations.attach(task))


@then('the terminal is attached to "{task}"', example='the terminal is attached to "TASK-1"')
def attached(world: CrewWorld, task: str) -> None:
    wanted = [world.contract.session_name(task)]
    world.expect.equal("the attached sessions", world.tmux.attached, wanted)
