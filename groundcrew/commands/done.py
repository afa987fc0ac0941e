"""`crew done`: ends a run with the outcome that its agent reports."""

from groundcrew.commands.in_session import require_unfinished
from groundcrew.config.model import Config
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation import reserve
from groundcrew.foundation.errors import CrewError
from groundcrew.notify import changes
from groundcrew.run import health, ledger, writeback
from groundcrew.run.record import Ending, Record
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import room
from groundcrew.workspace.observe import Dirty, require_clean


def finish(config: Config, found: Record, ending: Ending, *, allow_dirty: bool) -> Record:
    with holding(found) as record, room.to_work_on(workspace_of(config, record), record.all_repos):
        # The retry of a `done` that was killed half way finishes what that one began.
        if record.is_complete or not ledger.load(record.task_id).ending_of(record):
            require_unfinished(config, record)
            workspace = workspace_of(config, record)
            hand_in(config, workspace, record.all_repos)
            try:
                if not allow_dirty:
                    require_clean(workspace, record.all_repos)
            except Dirty as dirty:
                raise CrewError(f"{dirty}\nCommit the changes, or add --allow-dirty.") from None
        writeback.complete(record, ending, Backlog(config).update)
    with reserve.drawing_on():
        health.note_success(record.agent_profile, record.launched_at)
        changes.announce(config, record)
    return record
