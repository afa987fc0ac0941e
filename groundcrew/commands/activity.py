"""`crew activity`: an agent says what it is doing."""

from groundcrew.foundation.errors import CrewError
from groundcrew.run.activity import Activity
from groundcrew.run.record import Record
from groundcrew.run.signs import said
from groundcrew.session.folder import SessionFolder


def report_activity(record: Record, activity: Activity) -> None:
    """It takes no lock, since an agent's hook must not wait for `crew done` or a launch."""
    session = SessionFolder(record.slug)
    if not session.has_live_agent():
        raise CrewError(f"{record.task_id} has no live agent. See `crew status {record.task_id}`.")
    said.leave(session, activity)
