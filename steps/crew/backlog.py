"""The backlog and its source"""

from .. import given, rows, when
from . import CrewWorld

SOURCE = 'the source[ "{name}"]'
COMMAND = '[ on "{source_command}"]'
COLUMNS = ("id", "title", "description", "repos", "priority", "blocked", "agent", "terminal")


def _task(row: dict[str, str]) -> dict[str, object]:
    assert "id" in row, f"every task needs an id, and this one has none: {row}"
    task: dict[str, object] = {"title": f"Work on {row['id']}", **row}
    if "repos" in row:
        task["repos"] = [repo.strip() for repo in row["repos"].split(",")]
    if "priority" in row:
        assert row["priority"].removeprefix("-").isdecimal(), f"priority is a whole number: {row}"
        task["priority"] = int(row["priority"])
    for flag in {"blocked", "terminal"} & row.keys():
        task[flag] = row[flag].lower() == "yes"
    return task


@given(
    'the backlog[ of "{name}"]:',
    columns=COLUMNS,
    example="the backlog:\n| id | repos | blocked |\n| TASK-1 | alpha, beta | no |",
)
def backlog(world: CrewWorld, name: str | None, datatable: list[list[str]]) -> None:
    """Adds tasks. Only `id` is required."""
    world.source(name).add([_task(row) for row in rows(datatable)])


@given(
    'the backlog[ of "{name}"] also lists:',
    doc="yaml",
    example="the backlog also lists:\n- {id: TASK-9, title: 12}",
)
def raw_backlog(world: CrewWorld, name: str | None, docstring: str) -> None:
    """Tasks exactly as the source is to print them, well-formed or not."""
    world.source(name).add(world.yaml(docstring))


@given('a backlog of {count:d} task[s][ for "{repo}"]', example='a backlog of 8 tasks for "alpha"')
def numbered_backlog(world: CrewWorld, count: int, repo: str | None) -> None:
    """TASK-1, TASK-2 and so on."""
    repos = {"repos": repo} if repo else {}
    world.source().add([_task({"id": f"TASK-{n + 1}", **repos}) for n in range(count)])


@given('a source "{name}"', example='a source "second"')
def another_source(world: CrewWorld, name: str) -> None:
    """One more fixture source, installed and configured. Its tasks are written `<name>:<id>`."""
    world.add_source(name)


@given(
    SOURCE + " is configured with:",
    doc="yaml",
    example="the source is configured with:\nsandbox: false",
)
def source_settings(world: CrewWorld, name: str | None, docstring: str) -> None:
    """Merged into its entry under `sources`, which is added if there is none."""
    world.config.change_source(name or world.source().name, world.yaml(docstring))


@given(
    f"the manifest of {SOURCE} has:",
    doc="yaml",
    example="the manifest of the source has:\nprotocolVersion: 99",
)
def manifest(world: CrewWorld, name: str | None, docstring: str) -> None:
    world.source(name).change_manifest(world.yaml(docstring))


@given(SOURCE + " never moves its tasks", example="the source never moves its tasks")
def never_moves(world: CrewWorld, name: str | None) -> None:
    """It acknowledges every update, and goes on listing the task as ready."""
    world.source(name).behave(moves=False)


@given(
    SOURCE + " lists a task again once it completes",
    example="the source lists a task again once it completes",
)
def recurs(world: CrewWorld, name: str | None) -> None:
    world.source(name).behave(recurs=True)


@given(
    SOURCE + ' rejects claims with "{reason}"',
    example='the source rejects claims with "taken by another runner"',
)
def rejects(world: CrewWorld, name: str | None, reason: str) -> None:
    world.source(name).behave(rejection=reason)


@given(
    SOURCE + " {how:fails|crashes}" + COMMAND + ' with "{message}"',
    example='the source fails on "list" with "tracker is down"',
)
def fails(
    world: CrewWorld, name: str | None, how: str, source_command: str | None, message: str
) -> None:
    """To fail is to answer `ok: false`; to crash is to exit 1 with the message on stderr."""
    world.source(name).break_down(source_command, "fail" if how == "fails" else "crash", message)


@given(SOURCE + " {how:hangs|floods}" + COMMAND, example='the source hangs on "list"')
def never_ends(world: CrewWorld, name: str | None, how: str, source_command: str | None) -> None:
    world.source(name).break_down(source_command, "hang" if how == "hangs" else "flood")


@given(
    SOURCE + ' answers "{source_command}" with:',
    doc="text",
    example='the source answers "list" with:\nnot JSON at all',
)
def prints(world: CrewWorld, name: str | None, source_command: str, docstring: str) -> None:
    world.source(name).break_down(source_command, "print", docstring)


@given(
    f'before it answers "{{source_command}}", {SOURCE} tries:',
    doc="attempts",
    example='before it answers "list", the source tries:\n- write: {"${HOME}/escaped.txt": out}',
)
def attempts(world: CrewWorld, name: str | None, source_command: str, docstring: str) -> None:
    """The actions `write`, `read`, `fetch` and `run` of a script. That call has to come."""
    source = world.source(name)
    source.attempt(source_command, docstring)
    world.story.at_the_end(lambda: source.require_attempts(source_command))


@when(SOURCE + " recovers", example="the source recovers")
def recovers(world: CrewWorld, name: str | None) -> None:
    world.source(name).recover()


@when('the source {verb:blocks|unblocks} "{task}"', example='the source unblocks "TASK-1"')
def block(world: CrewWorld, verb: str, task: str) -> None:
    source, own_id = world.source_of(task)
    source.edit(own_id, {"blocked": verb == "blocks"})


@when(
    'the source retitles "{task}" as "{title}"',
    example='the source retitles "TASK-1" as "Fix the other page"',
)
def retitle(world: CrewWorld, task: str, title: str) -> None:
    source, own_id = world.source_of(task)
    source.edit(own_id, {"title": title})


@when(
    'the source moves "{task}" to {state:ready|in-progress|done}',
    example='the source moves "TASK-1" to done',
)
def move(world: CrewWorld, task: str, state: str) -> None:
    """As a person would in the tracker. Done is listed as terminal; in-progress is not listed."""
    source, own_id = world.source_of(task)
    source.move(own_id, state)
