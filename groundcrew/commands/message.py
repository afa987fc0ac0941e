"""`crew resume --message`, for an agent that is alive. The caller holds the run's lock."""

from typing import Literal

from groundcrew.agents import prompts
from groundcrew.agents.command import preset_of
from groundcrew.config.model import Config
from groundcrew.dispatch.provisioning import launch_of
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.notify.summons import summon_minder
from groundcrew.run import store
from groundcrew.run.activity import Activity
from groundcrew.run.record import Record
from groundcrew.run.signs.reading import activity_of
from groundcrew.session.keyboard import Hindrance, Keyboard, within
from groundcrew.session.presence import Session
from groundcrew.workspace import marker

CONFIRMATION_SECONDS = 15
# A terminal that is read by lines drops what comes after 1,024 bytes, on macOS.
MAX_LINE_BYTES = 800

_QUEUED_AFTER_SECONDS = 1

Receipt = Literal["received", "queued"]


def keyboard_of(config: Config, record: Record) -> Keyboard:
    def in_dialog(session: Session) -> bool:
        activity = activity_of(record.slug, session)
        return activity is not None and activity.in_dialog

    known = record.agent_profile in config.agents.profiles
    preset = preset_of(launch_of(config, record)) if known else None
    return Keyboard(record.slug, preset.prompt_sign if preset else "", in_dialog)


def send_message(config: Config, record: Record, message: str) -> Receipt:
    task_id, keyboard = record.task_id, keyboard_of(config, record)
    before = activity_of(record.slug)
    try:
        if before is None:
            raise Hindrance("its agent has not said what it is doing, and may be in a dialog")
        keyboard.require_prompt()
        if before.kind == "working" and not keyboard.prompt_sign:
            raise Hindrance("it is at work, and crew can type to this agent only between turns")
        keyboard.send(_pieces(config, record, message, can_paste=bool(keyboard.prompt_sign)))
    except Hindrance as hindrance:
        raise CrewError(
            f"{task_id} is already running, and was not given the message: {hindrance}. "
            f"`crew attach {task_id}` shows it; after `crew pause {task_id}`, this command "
            "reopens it with the message."
        ) from None
    record.note("feedback", message)
    store.save(record)
    summon_minder(config)
    receipt = _await_receipt(record, keyboard, before)
    Log("session").info("message_sent", **record.log_fields, receipt=receipt)
    return receipt


def _pieces(config: Config, record: Record, message: str, *, can_paste: bool) -> list[str]:
    """To an agent that crew does not know, a line break may be Enter, so it gets one line."""
    if can_paste:
        return [prompts.MESSAGE_OPENING, message, f"\n{prompts.MESSAGE_CLOSING}"]
    if not message.isprintable() or len(message.encode()) > MAX_LINE_BYTES:
        name = f"message-{len(record.events)}.md"
        file = marker.write_note(workspace_of(config, record), name, message)
        message = prompts.MESSAGE_IN_A_FILE.format(file=file)
    return [f"{prompts.MESSAGE_OPENING}{message} {prompts.MESSAGE_CLOSING}"]


def _await_receipt(record: Record, keyboard: Keyboard, before: Activity) -> Receipt:
    def is_received() -> bool:
        activity = activity_of(record.slug)
        return activity is not None and (activity.prompted_at or 0) > (before.prompted_at or 0)

    if before.kind == "working":
        if within(_QUEUED_AFTER_SECONDS, is_received):
            return "received"
        if within(CONFIRMATION_SECONDS, keyboard.shows_empty_prompt):
            return "queued"
    elif within(CONFIRMATION_SECONDS, is_received):
        return "received"
    raise CrewError(
        f"the message was typed, but the agent of {record.task_id} has not confirmed it in "
        f"{CONFIRMATION_SECONDS} seconds. Look with `crew attach {record.task_id}` before you "
        "send it again."
    )
