"""`crew log`: a task's conversations, as its agent's CLI saved them."""

from typing import Literal

from groundcrew.agents.transcripts import reading
from groundcrew.agents.transcripts.model import Entry, Transcript
from groundcrew.config.model import Config
from groundcrew.dispatch import past
from groundcrew.dispatch.lookup import NoSuchRun, find_run
from groundcrew.dispatch.usage import transcripts_of
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.files import Stored
from groundcrew.run.record import Record


class Conversation(Stored):
    file: str
    entries: list[Entry]
    # Why its file could not be read.
    error: str | None = None


class TaskLog(Stored):
    version: Literal[1]
    task_id: str
    conversations: list[Conversation]


def log(config: Config, reference: str) -> TaskLog:
    record, transcripts = _find(config, reference)
    conversations = [it for it in map(_read, transcripts) if it.entries or it.error]
    if not conversations:
        raise CrewError(
            f"no conversation of {record.task_id} was found. crew reads those that claude, codex "
            f'and gemini have saved, and its agent is "{record.agent_profile}". '
            f"`crew status {record.task_id}` tells what is known."
        )
    return TaskLog(1, record.task_id, conversations)


def _find(config: Config, reference: str) -> tuple[Record, list[Transcript]]:
    try:
        record = find_run(reference)
    except NoSuchRun:
        if earlier := past.latest(reference):
            return earlier.record, earlier.transcripts
        raise
    return record, transcripts_of(config, record)


def _read(transcript: Transcript) -> Conversation:
    file = f"{transcript.root}/{transcript.file}"
    try:
        return Conversation(file, list(reading.entries(transcript)))
    except OSError as error:  # the CLIs delete old ones
        return Conversation(file, [], error.strerror)
