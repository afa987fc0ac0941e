"""From signs to an activity. Each look reads them anew, so no process has to keep it current."""

from groundcrew.run.activity import Activity
from groundcrew.run.signs import said
from groundcrew.run.signs.folder import Signs
from groundcrew.session.folder import SessionFolder


def activity_of(slug: str) -> Activity | None:
    """Of the run's latest launch, which the caller knows to be alive. None if it gave no sign."""
    return said.read(Signs(SessionFolder(slug)))
