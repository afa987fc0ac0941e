"""Crashes"""

from collections.abc import Callable

from .. import given, then, when
from . import Crash, CrewWorld
from .repos import has_worktrees
from .runs import running
from .sessions import no_session

ENDED_AS = {"delivered": "in-review", "failed": "failed", "stopped": "stopped"}


@given("the next command will be killed at one of its calls")
def arm(crash: Crash) -> None:
    """SIGKILL, before or after a call to git, tmux or the source. With the tag `@calls:12`, the
    scenario runs for a sample of the 24 points, and with `--all-crashes` for each."""
    crash.arm()


@when("the command has been killed")
def killed(crash: Crash) -> None:
    """Waits for that. The scenario is skipped if the command made too few calls."""
    crash.settle()


@then(
    'the record, the machine and the source agree about "{task}"',
    example='the record, the machine and the source agree about "TASK-1"',
)
def agree(world: CrewWorld, run_step: Callable[..., None], task: str) -> None:
    """For when a crash may have come before or after a change. A claim at the source has an
    unfinished run with all its worktrees; a complete run has been reported; no record, no trace."""
    record = world.state.record(task)
    if record is None:
        run_step('nothing is left of "<task>"', task=task)
        allowed = ["ready", "done", *ENDED_AS.values()]
    elif record["state"] == "complete":
        allowed = [ENDED_AS[record["outcome"]], "done"]
    else:
        allowed = ["in-progress"]
        if record["state"] == "paused":
            no_session(world, task)
        else:
            running(world, task, None)
        has_worktrees(world, task, record["repos"])
    source, own_id = world.source_of(task)
    state = source.state_of(own_id)
    world.expect.now(f"{task} to be one of {allowed} at its source", state, state in allowed)
    launches = len(world.agents.launches(task))
    resumed = record["resumeCount"] if record else 0
    world.expect.now("one launch, and one for each resume", launches, launches <= 1 + resumed)
