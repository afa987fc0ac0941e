"""Running crew"""

import shlex
import signal

from .. import rows, when
from . import CrewWorld

# A command has to succeed, unless the scenario only tries it.
I = "I {trying?try to }"  # noqa: E741
FORCE = "{force? by force}"
DRY_RUN = "{dry_run? as a dry run}"


@when(
    "the orchestrator ticks[ {times:d} times]" + DRY_RUN,
    example="the orchestrator ticks",
    must_succeed=True,
)
def tick(world: CrewWorld, times: int | None, dry_run: bool) -> None:
    """One round of reconcile, poll, dispatch and reap, which has to exit 0."""
    for _ in range(times or 1):
        world.crew.run(world.operations.start(dry_run=dry_run))


@when(
    "the orchestrator is {mode:watching|ticking} in the background",
    example="the orchestrator is watching in the background",
)
def in_background(world: CrewWorld, mode: str) -> None:
    world.crew.in_background(world.operations.start(watch=mode == "watching"))


@when("the orchestrator is {how:killed|interrupted}", example="the orchestrator is killed")
def stop(world: CrewWorld, how: str) -> None:
    """SIGKILL or Ctrl-C for the one last put in the background, which has to be running still."""
    world.expect.now("an orchestrator in the background", "none", world.commands.background)
    running = world.commands.background.pop()
    before = running.so_far()
    world.expect.now("the orchestrator to be running", str(before), before.exit_code is None)
    running.send(signal.SIGKILL if how == "killed" else signal.SIGINT)
    world.commands.look_at(running.wait())


@when(
    I + 'start "{task}"' + FORCE + '[ with the agent "{agent}"]' + DRY_RUN,
    example='I start "TASK-1" by force with the agent "scripted"',
)
def start(
    world: CrewWorld, trying: bool, task: str, force: bool, agent: str | None, dry_run: bool
) -> None:
    command = world.operations.start(task, force=force, agent=agent, dry_run=dry_run)
    world.crew.run(command, check=not trying)


@when(I + 'pause "{task}"[ because "{reason}"]', example='I pause "TASK-1"')
def pause(world: CrewWorld, trying: bool, task: str, reason: str | None) -> None:
    world.crew.run(world.operations.pause(task, reason=reason), check=not trying)


@when(
    I + 'resume "{task}"{fresh? afresh}[ with the message "{message}"]',
    example='I resume "TASK-1"',
)
def resume(world: CrewWorld, trying: bool, task: str, fresh: bool, message: str | None) -> None:
    command = world.operations.resume(task, fresh=fresh, message=message and world.expand(message))
    world.crew.run(command, check=not trying)


@when(I + 'clean up "{task}"' + FORCE + DRY_RUN, example='I try to clean up "TASK-1"')
def cleanup(world: CrewWorld, trying: bool, task: str, force: bool, dry_run: bool) -> None:
    command = world.operations.cleanup(world.expand(task), force=force, dry_run=dry_run)
    world.crew.run(command, check=not trying)


@when(
    I + "clean up everything{delivered? delivered}" + FORCE + DRY_RUN,
    example="I clean up everything delivered",
)
def cleanup_many(
    world: CrewWorld, trying: bool, delivered: bool, force: bool, dry_run: bool
) -> None:
    command = world.operations.cleanup(
        all=not delivered, delivered=delivered, force=force, dry_run=dry_run
    )
    world.crew.run(command, check=not trying)


@when(
    I + 'ask for the {local?local }status[ of "{task}"]{json? as JSON}',
    example='I ask for the status of "TASK-1"',
)
def status(world: CrewWorld, trying: bool, local: bool, task: str | None, json: bool) -> None:
    world.crew.run(world.operations.status(task, json=json, local=local), check=not trying)


@when(I + "run the doctor{json? as JSON}", example="I run the doctor")
def doctor(world: CrewWorld, trying: bool, json: bool) -> None:
    world.crew.run(world.operations.doctor(json=json), check=not trying)


@when(I + "run the source doctor", example="I run the source doctor")
def source_doctor(world: CrewWorld, trying: bool) -> None:
    world.crew.run(world.operations.source_doctor(), check=not trying)


@when(I + "list the sources", example="I list the sources")
def source_list(world: CrewWorld, trying: bool) -> None:
    world.crew.run(world.operations.source_list(), check=not trying)


@when(I + 'add the repo "{repo}"[ to "{task}"]', example='I add the repo "beta" to "TASK-1"')
def repo_add(world: CrewWorld, trying: bool, repo: str, task: str | None) -> None:
    """From outside any session."""
    world.crew.run(world.operations.repo_add(repo, task=task), check=not trying)


@when(
    I + "run init{local? for this folder}{yes? without questions}" + FORCE + DRY_RUN,
    example="I run init without questions",
)
def init(
    world: CrewWorld, trying: bool, local: bool, yes: bool, force: bool, dry_run: bool
) -> None:
    """With no terminal and nothing on stdin."""
    command = world.operations.init(yes=yes, local=local, force=force, dry_run=dry_run)
    world.crew.run(command, check=not trying)


@when("I run init on a terminal, accepting every default", must_succeed=True)
def init_on_terminal(world: CrewWorld) -> None:
    world.crew.on_terminal(world.operations.init()).wait(accept_defaults=True).succeeded()


@when(I + 'run crew with "{arguments}"', example='I try to run crew with "status task-1 --jsno"')
def as_typed(world: CrewWorld, trying: bool, arguments: str) -> None:
    """Arguments exactly as typed, for scenarios about the command line itself."""
    world.crew.run(shlex.split(world.expand(arguments)), check=not trying)


@when(
    "I run init on a terminal, answering:",
    columns=("question", "answer"),
    example="I run init on a terminal, answering:\n| question | answer |\n| clones | ~/dev |",
    must_succeed=True,
)
def answer_init(world: CrewWorld, datatable: list[list[str]]) -> None:
    """Each question is a part of its prompt, and an empty answer takes the default."""
    terminal = world.crew.on_terminal(world.operations.init())
    for row in rows(datatable):
        terminal.answer(row["question"], world.expand(row.get("answer", "")))
    terminal.wait().succeeded()
