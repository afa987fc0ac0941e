"""What the source heard"""

from itertools import pairwise

from .. import then
from . import CrewWorld


@then(
    'the source heard {event_types:list} for "{task}"',
    example='the source heard "claimed" and "completed" for "TASK-1"',
)
def heard(world: CrewWorld, event_types: list[str], task: str) -> None:
    """Exactly these events, in this order. Calls that failed do not count."""
    source, own_id = world.source_of(task)
    world.expect.equal(
        f"the events for {task}",
        lambda: [event["type"] for event in source.journal.events(own_id)],
        event_types,
    )


@then('the source heard nothing about "{task}"', example='the source heard nothing about "TASK-1"')
def heard_nothing(world: CrewWorld, task: str) -> None:
    source, own_id = world.source_of(task)
    world.absent(f"no update for {task}", [c["stdin"] for c in source.journal.updates(own_id)])


@then(
    'the source acknowledged the claim of "{task}"',
    example='the source acknowledged the claim of "TASK-1"',
)
def claim_acknowledged(world: CrewWorld, task: str) -> None:
    """Its latest claim was accepted, and carried the run id that is now in the record."""
    source, own_id = world.source_of(task)
    record = world.expect.present(f"a record of {task}", lambda: world.state.record(task))
    world.expect.includes(
        f"the latest claim of {task}",
        lambda: [
            call
            for call in source.journal.updates(own_id)
            if call["stdin"]["event"]["type"] == "claimed"
        ][-1:],
        [{"stdin": {"event": {"runId": record["runId"]}}, "answer": {"data": {"result": "ok"}}}],
    )


@then(
    'each claim of "{task}" had a run id of its own',
    example='each claim of "TASK-1" had a run id of its own',
)
def distinct_run_ids(world: CrewWorld, task: str) -> None:
    source, own_id = world.source_of(task)
    ids = [event["runId"] for event in source.journal.events(own_id, "claimed")]
    world.expect.now("two or more run ids, all different", ids, 1 < len(ids) == len(set(ids)))


@then(
    'the "{event_type}" event for "{task}" includes:',
    doc="event",
    example='the "completed" event for "TASK-1" includes:\noutcome: delivered\nartifacts: []',
)
def event_includes(world: CrewWorld, event_type: str, task: str, docstring: str) -> None:
    """The latest event of that type."""
    source, own_id = world.source_of(task)
    world.expect.includes(
        f"the {event_type} event for {task}",
        lambda: next(reversed(source.journal.events(own_id, event_type)), None),
        world.yaml(docstring),
    )


@then(
    'the source has "{task}" as {state:ready|in-progress|in-review|failed|stopped|done}',
    example='the source has "TASK-1" as ready',
)
def state_at_source(world: CrewWorld, task: str, state: str) -> None:
    source, own_id = world.source_of(task)
    world.expect.equal(f"{task} at its source", lambda: source.state_of(own_id), state)


@then(
    'the source[ "{name}"] was {never?never }called[ with "{source_command}"]',
    example='the source was called with "list"',
)
def called(world: CrewWorld, name: str | None, never: bool, source_command: str | None) -> None:
    journal, what = world.source(name).journal, f"{source_command or 'any'} call"
    if never:
        world.absent(
            f"not {what}", [(c["command"], c["stdin"]) for c in journal.calls(source_command)]
        )
    else:
        world.expect.eventually(
            what,
            lambda: [call["command"] for call in journal.calls()],
            lambda seen: source_command in seen if source_command else seen,
        )


@then(
    'the source has had no[ "{source_command}"] call since "{task}" completed',
    example='the source has had no "get" call since "TASK-1" completed',
)
def no_call_since(world: CrewWorld, source_command: str | None, task: str) -> None:
    source, own_id = world.source_of(task)
    completion = world.expect.eventually(
        f"a completion of {task}", lambda: source.journal.events(own_id, "completed")
    )[0]
    calls = [(call["command"], call["stdin"]) for call in source.journal.calls()]
    later = calls[calls.index(("update", {"id": own_id, "event": completion})) + 1 :]
    world.absent("no later call", [call for call in later if source_command in (None, call[0])])


@then(
    'the source got {count:d} "{event_type}" event[s]', example='the source got 4 "claimed" events'
)
def event_count(world: CrewWorld, count: int, event_type: str) -> None:
    """Over all of its tasks, however it answered."""
    journal = world.source().journal
    world.expect.equal(
        f"the number of {event_type} events",
        lambda: sum(
            call["stdin"]["event"]["type"] == event_type for call in journal.calls("update")
        ),
        count,
    )


@then(
    "the environment of the source includes:",
    doc="yaml",
    example="the environment of the source includes:\nTRACKER_TOKEN: secret\nOTHER_TOKEN: null",
)
def environment(world: CrewWorld, docstring: str) -> None:
    """In its latest call."""
    calls = world.expect.eventually("a call to the source", world.source().journal.calls)
    world.expect.includes(
        "the source's environment", lambda: calls[-1]["environment"], world.yaml(docstring)
    )


@then("no process of the source is left")
def no_process_left(world: CrewWorld) -> None:
    """It was called, and every process that those calls began has ended."""
    world.expect.eventually("a call to the source", world.source().journal.calls)
    world.expect.equal("the source's processes", world.source().processes, [])


@then("the source never had two updates at once")
def updates_took_turns(world: CrewWorld) -> None:
    """And it had two or more."""
    spans = sorted((c["timestamp"], c["finished"]) for c in world.source().journal.calls("update"))
    apart = all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    world.expect.now("updates one after another", spans, len(spans) > 1 and apart)
