"""Joins a run to its agent's transcripts. What they say is reported, not observed."""

from groundcrew.agents.command import preset_of
from groundcrew.agents.model import Launch
from groundcrew.agents.transcripts import counting, reading
from groundcrew.agents.transcripts.model import Transcript, Usage
from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation import clock
from groundcrew.run.record import Record


def usage_of(config: Config, record: Record) -> Usage | None:
    """Tokens and cost since the first claim, through resumes and follow-ups. None if unknown."""
    return counting.usage_in(transcripts_of(config, record))


def transcripts_of(config: Config, record: Record) -> list[Transcript]:
    launch = Launch(
        config=config,
        task_id=record.task_id,
        run_id=record.run_id,
        profile_name=record.agent_profile,
        workspace=workspace_of(config, record).directory,
        checkouts=[],
    )
    preset, since = preset_of(launch), clock.epoch(record.events[0].ts)
    if preset is None or preset.transcript_format is None:
        return []
    roots = preset.transcript_folders(launch, since)
    starts = [record.start_folder, *record.repos]
    return reading.find(preset.transcript_format, roots, launch.workspace, since, starts)
