"""Puts a run into the `past`, before its workspace or its record goes."""

from typing import TYPE_CHECKING

from groundcrew.agents.transcripts import counting
from groundcrew.config.model import Config
from groundcrew.dispatch import past
from groundcrew.dispatch.usage import transcripts_of
from groundcrew.dispatch.workspaces import observe_run
from groundcrew.foundation import clock
from groundcrew.foundation.errors import describe
from groundcrew.foundation.log import Log
from groundcrew.run.record import Record
from groundcrew.workspace.branch_work import Branches

if TYPE_CHECKING:
    from groundcrew.workspace.survey import Survey


def measure(
    config: Config,
    record: Record,
    surveyed: "Survey | None" = None,
    branches: Branches | None = None,
) -> list[past.Work]:
    return [past.Work.of(seen) for seen in observe_run(config, record, surveyed, branches)]


def remember(
    config: Config,
    record: Record,
    parting: past.Parting,
    work: list[past.Work],
    saved: str | None = None,
) -> None:
    try:
        transcripts = transcripts_of(config, record)
        run = past.PastRun(
            version=1,
            parting=parting,
            ts=clock.now(),
            record=record,
            seconds=record.seconds_launched(clock.epoch(record.completed_at)),
            work=work,
            saved=saved,
            usage=counting.usage_in(transcripts),
            transcripts=transcripts,
        )
        past.save(run)
    except OSError as error:  # such as a full disk, which a cleanup must still relieve
        message = f"{record.task_id} will be missing from `crew report`: {describe(error)}"
        Log("dispatch").warn("past_not_kept", message, **record.log_fields)
