"""What each live agent is doing, as status shows it."""

from collections.abc import Iterator

from groundcrew.foundation.clock import stamp
from groundcrew.run.activity import Activity
from groundcrew.status.model import ActivityView, Problem, RunView, crew


def view(activity: Activity, trouble: str | None) -> ActivityView:
    usage = activity.usage
    return ActivityView(
        kind=activity.kind,
        since=stamp(activity.since),
        detail=activity.detail,
        until=stamp(activity.until) if activity.until else None,
        in_dialog=activity.in_dialog,
        used_percent=usage.percent if usage else None,
        trouble=trouble,
    )


def problems(run: RunView) -> Iterator[Problem]:
    activity, task = run.activity, run.task_id
    if activity and activity.kind == "asking":
        message = activity.detail or "it waits for your answer"
        yield Problem(kind="asking", message=message, command=crew("attach", task))
    elif activity and activity.trouble:
        yield Problem(kind="stalled", message=activity.trouble, command=crew("attach", task))
    elif activity and activity.kind == "logged-out":
        said = f" ({activity.detail})" if activity.detail else ""
        message = (
            f"its CLI has no valid login{said}. Log in, then pause and resume it; until then "
            f"profile {run.agent_profile} takes no new tasks"
        )
        command = f"{crew('pause', task)} && {crew('resume', task)}"
        yield Problem(kind="logged-out", message=message, command=command)
