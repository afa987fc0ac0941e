"""The scripted agent"""

from .. import given, then, when
from . import CrewWorld, matchers


@given(
    'the agent[ of "{task}"] will[, on launch {launch:d}]:',
    doc="script",
    example="the agent will:\n- write: {alpha/notes.md: hello}\n"
    "- commit: {repo: alpha, message: add notes}\n- wait",
)
def script(world: CrewWorld, task: str | None, launch: int | None, docstring: str) -> None:
    """What it does when it starts. It exits at the end; with no script, it just waits."""
    world.agents.script(docstring, task, launch)


@given(
    'the scripted agent is installed as "{name}"',
    example='the scripted agent is installed as "claude"',
)
def installed_as(world: CrewWorld, name: str) -> None:
    world.agents.install_as(name)


@when(
    'the agent of "{task}" {verb:does|tries|begins}:',
    doc="script",
    example='the agent of "TASK-1" does:\n- done: delivered\n- exit',
    must_succeed=lambda arguments: arguments["verb"] == "does",
)
def order(world: CrewWorld, task: str, verb: str, docstring: str) -> None:
    """More for a waiting agent to do. With `does`, every action has to succeed; with `begins`,
    the scenario goes on meanwhile. "It" and "the output" then mean the last action that
    runs a program."""
    world.agents.order(task, docstring, wait=verb != "begins", check=verb == "does")


@when('the agents get the signal "{signal_name}"', example='the agents get the signal "go"')
def signal(world: CrewWorld, signal_name: str) -> None:
    """Ends every `wait: <signal_name>`."""
    world.agents.signal(signal_name)


@then('the agent of "{task}" has run "{action}"', example='the agent of "TASK-1" has run "done"')
def has_run(world: CrewWorld, task: str, action: str) -> None:
    """After this step, "it" and "the output" mean the latest such action."""
    world.commands.look_at(world.agents.outcome(task, action))


@then(
    'the agent of "{task}" was launched {count:d} time[s]',
    example='the agent of "TASK-1" was launched 2 times',
)
def launched(world: CrewWorld, task: str, count: int) -> None:
    world.expect.equal(f"launches for {task}", lambda: len(world.agents.launches(task)), count)


@then(
    'the agent of "{task}" was given {texts:list}',
    example='the agent of "TASK-1" was given "Fix the login page"',
)
def was_given(world: CrewWorld, task: str, texts: list[str]) -> None:
    """Each text is, exactly, part of an argument of its latest launch, such as the prompt."""
    arguments = world.subject(
        f"the arguments of the agent of {task}",
        lambda: "\n--- next argument ---\n".join(world.agents.latest(task).argv[1:]),
    )
    arguments.has(matchers.CONTAINS_ALL, texts)


@then(
    'the agent of "{task}" started in "{path}"',
    example='the agent of "TASK-1" started in "${WORKSPACE:TASK-1}/alpha"',
)
def started_in(world: CrewWorld, task: str, path: str) -> None:
    """At its latest launch."""
    wanted = str(world.path(path).resolve())
    world.expect.equal(f"the folder of {task}", lambda: world.agents.latest(task).cwd, wanted)


@then(
    'the environment of the agent of "{task}" includes:',
    doc="yaml",
    example='the environment of the agent of "TASK-1" includes:\n'
    "GROUNDCREW_TASK_ID: fixture:TASK-1\nSECRET: null",
)
def environment(world: CrewWorld, task: str, docstring: str) -> None:
    world.expect.includes(
        f"the environment of the agent of {task}",
        lambda: world.agents.latest(task).environment,
        world.yaml(docstring),
    )
