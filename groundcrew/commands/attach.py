"""`crew attach`: which session a person means."""

from groundcrew.dispatch.lookup import NoSuchRun, find_run
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError
from groundcrew.run import ledger, store
from groundcrew.run.condition import condition
from groundcrew.session import presence, tmux


def open_sessions() -> dict[str, str]:
    """What to call each session in `attachment`, with its task's title."""
    records = {slug: store.load(slug) for slug in presence.sessions()}
    return dict((r.task_id, r.title) if r else (slug, "stray") for slug, r in records.items())


def attachment(reference: str) -> tmux.Attachment:
    return tmux.attachment(_session_of(reference).panes[0].session)


def _session_of(reference: str) -> presence.Session:
    sessions = presence.sessions()
    try:
        record = find_run(reference)
    except NoSuchRun:
        slug = names.slug_of(reference)
        if slug in sessions and store.load(slug) is None:
            return sessions[slug]
        raise
    if record.slug in sessions:
        return sessions[record.slug]
    task = record.task_id
    match found := condition(record, ledger.load(task), None):
        case "provisioning":
            why = "still being provisioned. Try again in a moment."
        case "running" | "dead" | "unknown" | "paused":
            why = f"{found}. `crew resume {task}` reopens it."
        case "ending" | "complete":
            why = f"complete. `crew resume {task} --message TEXT` reopens it."
    raise CrewError(f"{task} has no session: it is {why}")
