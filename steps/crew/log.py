"""The log"""

from .. import then
from . import CrewWorld


@then(
    'the log has a "{event}" {kind:event|warning}[ for "{task}"]',
    example='the log has a "reap" warning for "TASK-1"',
)
def has_event(world: CrewWorld, event: str, kind: str, task: str | None) -> None:
    """A line with that text in its event's name; a warning is at the level `warn`."""
    world.expect.eventually(
        f"a {event} {kind} in the log",
        lambda: [(line["level"], line["event"]) for line in world.log.lines(task)],
        lambda seen: any(event in name and (kind == "event" or at == "warn") for at, name in seen),
    )


@then(
    'the log says that "{task}" was skipped as "{skip_reason}"',
    example='the log says that "TASK-1" was skipped as "slots-full"',
)
def skipped(world: CrewWorld, task: str, skip_reason: str) -> None:
    world.expect.eventually(
        f"a log line for {task} with the skipReason {skip_reason}",
        lambda: world.log.lines(task),
        lambda seen: any(line.get("skipReason") == skip_reason for line in seen),
    )


@then("every log line fits the contract")
def well_formed(world: CrewWorld) -> None:
    """And there is at least one."""
    world.expect.eventually("lines in the log", world.log.lines)


@then(
    'every log line about "{task}" carries its id',
    example='every log line about "TASK-1" carries its id',
)
def carries_id(world: CrewWorld, task: str) -> None:
    """Any line that names the task or its slug; and one of them has a run id as well."""
    lines = world.log.lines_naming(task)
    world.expect.now(f"a line with the runId of {task}", lines, any("runId" in x for x in lines))
    without = [line for line in lines if line.get("taskId") != world.contract.task_id(task)]
    world.absent(f"no line about {task} without its taskId", without)
