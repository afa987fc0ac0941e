"""Keeps agents moving: types what `run/nudges.py` says is due."""

import time

from groundcrew.agents import prompts
from groundcrew.commands.message import keyboard_of
from groundcrew.config.model import Config
from groundcrew.dispatch import provisioning, reopening
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.notify import events
from groundcrew.run import nudges, store
from groundcrew.run.nudges import Nudge
from groundcrew.run.record import Record
from groundcrew.run.signs.reading import activity_of
from groundcrew.run.snapshot import Snapshot
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.runners import runner
from groundcrew.session import presence
from groundcrew.session.keyboard import NoPrompt

# A screen may lag behind the sign that the turn has ended.
_PATIENCE_SECONDS = 3

_WORDS: dict[nudges.Kind, str] = {
    "reminded": prompts.REMINDER,
    "carried_on": prompts.CARRY_ON,
    "continued": prompts.CARRY_ON,
}


def nudge_agents(config: Config, now: Snapshot) -> None:
    chosen = due_nudges(now, config.settings.orchestrator.maximum_in_progress)
    map_parallel(lambda it: _nudge(config, now, *it), chosen)


def due_nudges(now: Snapshot, slots: int) -> list[tuple[Record, Nudge]]:
    """Those that gave up their slots go on only as slots come free, the oldest first."""
    seated, returning, free = [], [], max(slots, 1) - now.slots_taken
    for record in sorted(now.records.values(), key=lambda it: it.launched_at):
        outlook = now.outlook_of(record)
        if not (outlook and (nudge := outlook.nudge) and nudge.due <= now.taken_at):
            continue
        has_only_a_claim = nudge.kind == "continued" and not nudge.is_noted
        if outlook.holds_slot and not has_only_a_claim:
            seated.append((record, nudge))
        else:
            # One that is hindered comes last, or it could keep the others waiting for good.
            returning.append((outlook.trouble is not None, record, nudge))
            free += outlook.holds_slot
    returning.sort(key=lambda it: it[0])
    return seated + [(record, nudge) for _, record, nudge in returning[: max(free, 0)]]


def _nudge(config: Config, now: Snapshot, seen: Record, nudge: Nudge) -> None:
    lock = store.lock(seen.slug)
    if not lock.acquire(wait=False):
        return
    try:
        record, activity = store.load(seen.slug), activity_of(seen.slug, now.sessions[seen.slug])
        if record and record == seen and activity == now.activities[seen.slug]:
            _attempt(config, now, record, nudge)
    finally:
        lock.release()


def _attempt(config: Config, now: Snapshot, record: Record, nudge: Nudge) -> None:
    try:
        _type(config, record, nudge, now.activities[record.slug].detail)
    except CrewError as hindrance:
        if time.time() < nudge.due + _PATIENCE_SECONDS:
            return
        why = str(hindrance)
        if nudge.kind == "continued" and isinstance(hindrance, NoPrompt):
            if (objection := _objection_to_reopening(config, record)) is None:
                _reopen(config, now, record, nudge)
                return
            why += f", and it cannot be resumed: {objection}"
        if not (now.trouble_of(record) or "").endswith(why):
            record.note(nudges.HINDERED, why)
            store.save(record)


def _type(config: Config, record: Record, nudge: Nudge, cause: str | None) -> None:
    keyboard = keyboard_of(config, record)
    if not nudge.is_noted:
        keyboard.require_prompt()
        record.note(nudge.kind, cause)
        record.typing = True
        store.save(record)
    keyboard.send([_WORDS[nudge.kind]], may_be_typed=nudge.is_noted)
    record.typing = False
    if nudge.is_noted:
        record.note(nudges.TYPED_LATE)
    store.save(record)
    Log("session").info("agent_nudged", **record.log_fields, type=nudge.kind)


def _objection_to_reopening(config: Config, record: Record) -> str | None:
    """This process must be able to launch it as it was launched, and so no less confined."""
    was_confined = SandboxFolder(record.slug).path.exists()
    if record.config_file != str(config.file) or was_confined != runner.is_on():
        return "it was launched with another config or sandbox"
    try:
        reopening.take_workspace(config, record)
        reopening.require_agent(config, record.agent_profile, fresh=False, message=None)
    except CrewError as error:
        return str(error)
    return None


def _reopen(config: Config, now: Snapshot, record: Record, nudge: Nudge) -> None:
    """A CLI may meet its limit with a dialog. That is never answered, so the run is paused."""
    if not nudge.is_noted:
        record.note(nudge.kind, now.activities[record.slug].detail)
    record.pause(nudges.REOPENING)
    # So that it needs attention, if it stays paused.
    record.at_limit, record.typing = nudges.REOPENING, False
    store.save(record)
    try:
        presence.close(now.sessions[record.slug])
        hand_in(config, workspace_of(config, record), record.all_repos)
        provisioning.start_agent(config, record, reopen=True)
    except (CrewError, OSError) as error:
        record.at_limit = f"it could not be resumed after its usage limit: {describe(error)}"
        store.save(record)
        events.on_limit(config, record)
