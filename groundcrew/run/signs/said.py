"""What an agent says of itself with `crew activity`."""

import msgspec

from groundcrew.foundation import untrusted
from groundcrew.run.activity import Activity
from groundcrew.session.folder import SessionFolder
from groundcrew.session.signs import AT_WORK, Signs

_NAME = "said"


def leave(session: SessionFolder, activity: Activity) -> None:
    """Going to work after anything else counts as having taken a prompt."""
    earlier = read(Signs(session))
    whole = msgspec.structs.replace(activity)
    if earlier:
        whole.prompted_at, whole.usage = earlier.prompted_at, activity.usage or earlier.usage
    if earlier and earlier.kind == activity.kind == "working":
        whole.since = earlier.since
    elif activity.kind == "working":
        whole.prompted_at = activity.since
    untrusted.write(session.path, f"{session.signs.name}/{_NAME}", msgspec.json.encode(whole))
    untrusted.delete(session.signs / AT_WORK)


def read(signs: Signs) -> Activity | None:
    said, began = signs.read(_NAME, Activity), signs.time_of(AT_WORK)
    if began and not (said and said.kind == "working"):
        usage = said.usage if said else None
        return Activity(kind="working", since=began, prompted_at=began, usage=usage)
    return said
