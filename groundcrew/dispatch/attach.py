"""`crew attach`: which session a person means, and the tmux command that takes them there."""

import os

import msgspec

from groundcrew import names
from groundcrew.dispatch.lookup import NoSuchRun, find_run
from groundcrew.errors import CrewError
from groundcrew.run import store
from groundcrew.session import presence, tmux


class Way(msgspec.Struct, frozen=True):
    argv: list[str]
    environment: dict[str, str]
    # False if it only switches the tmux client that this terminal is in, and returns at once.
    takes_terminal: bool


def open_sessions() -> dict[str, str]:
    """What to call each session in `way_to`, with its task's title."""
    records = {slug: store.load(slug) for slug in presence.sessions()}
    return dict((r.task_id, r.title) if r else (slug, "stray") for slug, r in records.items())


def way_to(reference: str) -> Way:
    name = _session_of(reference).panes[0].session
    environment = dict(os.environ)
    if _inside_our_server():
        return Way(tmux.command("switch-client", "-t", f"={name}:"), environment, False)
    environment.pop("TMUX", None)  # or tmux would refuse to open inside another server's pane
    return Way(tmux.command("attach-session", "-t", f"={name}:"), environment, True)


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
    state, way_on = {
        "provisioning": ("still being provisioned", "Try again in a moment."),
        "running": ("dead", f"`crew resume {task}` reopens it."),
        "paused": ("paused", f"`crew resume {task}` reopens it."),
        "complete": ("complete", f"`crew resume {task} --message TEXT` reopens it."),
    }[record.state]
    raise CrewError(f"{task} has no session: it is {state}. {way_on}")


def _inside_our_server() -> bool:
    socket = os.environ.get("TMUX", "").rsplit(",", 2)[0]
    if not socket:
        return False
    ours = tmux.call("display-message", "-p", "#{socket_path}").rstrip("\n")
    return os.path.realpath(socket) == os.path.realpath(ours)
