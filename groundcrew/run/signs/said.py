"""What an agent says of itself with `crew activity`."""

import msgspec

from groundcrew.foundation import untrusted
from groundcrew.run.activity import Activity
from groundcrew.run.signs.folder import Signs
from groundcrew.session.folder import SessionFolder

_NAME = "said"


def leave(session: SessionFolder, activity: Activity) -> None:
    """Going to work after a wait counts as having taken a prompt."""
    earlier = read(Signs(session))
    was_working = earlier is not None and earlier.kind == "working"
    prompted_at = earlier.prompted_at if earlier else None
    whole = msgspec.structs.replace(
        activity,
        prompted_at=activity.since
        if activity.kind == "working" and not was_working
        else prompted_at,
        usage=activity.usage or (earlier.usage if earlier else None),
    )
    untrusted.write(session.path, f"{session.signs.name}/{_NAME}", msgspec.json.encode(whole))


def read(signs: Signs) -> Activity | None:
    return signs.read(_NAME, Activity)
