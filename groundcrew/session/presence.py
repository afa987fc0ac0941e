"""Which of crew's sessions exist, and closing one."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import files, names, places
from groundcrew.session import tmux
from groundcrew.session.folder import SessionFolder

GRACE_SECONDS = 3


class Session(msgspec.Struct, frozen=True):
    slug: str
    panes: list[tmux.Pane]
    # A window that a person opened keeps a session after its agent has gone.
    alive: bool
    # Set if it is the session of another state folder's run, which only shares its name.
    keeper: Path | None = None

    @property
    def attached(self) -> bool:
        return self.panes[0].attached

    @property
    def agent_pane(self) -> tmux.Pane | None:
        """None if crew did not launch it, or its agent has gone."""
        pid = SessionFolder(self.slug).wrapper_pid()
        return next((pane for pane in self.panes if pane.pid == pid and not pane.dead), None)


def sessions(only: str | None = None) -> dict[str, Session]:
    """By slug. Raises a TmuxError if tmux cannot be asked, or does not know of a live agent."""
    deadline = time.monotonic() + GRACE_SECONDS
    while True:
        found, unseen = _look(only)
        if not unseen:
            return found
        if time.monotonic() > deadline:
            raise tmux.TmuxError(_out_of_reach(unseen[0]))
        time.sleep(0.01)  # it may be starting or ending at this moment


def _look(only: str | None) -> tuple[dict[str, Session], list[str]]:
    """The sessions, and the slugs of live agents that are in none of them."""
    panes, unseen = tmux.panes(), []
    by_slug: dict[str, list[tmux.Pane]] = {}
    for pane in panes:
        if pane.session.startswith(names.SESSION_PREFIX):
            by_slug.setdefault(pane.session.removeprefix(names.SESSION_PREFIX), []).append(pane)
    for slug in [only] if only else files.names_in(places.sessions_home()):
        if slug not in by_slug and (folder := SessionFolder(slug)).has_live_agent():
            pid = folder.wrapper_pid()
            if renamed := [pane for pane in panes if pane.pid == pid]:
                by_slug[slug] = renamed
            else:
                unseen.append(slug)
    wanted = (slug for slug in by_slug if only in (None, slug))
    return {slug: _session(slug, by_slug[slug]) for slug in wanted}, unseen


def _session(slug: str, panes: list[tmux.Pane]) -> Session:
    state = panes[0].started_by
    differs = state and places.is_another_state_home(state)
    if differs and Path(state, places.SESSIONS, slug).exists():  # else it was moved here
        return Session(slug, panes, alive=False, keeper=Path(state))
    return Session(slug, panes, _has_agent(slug, panes))


def _out_of_reach(slug: str) -> str:
    name, pid = names.session_name(slug), SessionFolder(slug).wrapper_pid()
    return (
        f"the agent in {name} is alive (pid {pid}), but not on this tmux server. Run crew with "
        "the GROUNDCREW_TMUX_SOCKET and TMUX_TMPDIR that launched it; if the server's socket was "
        "deleted, SIGUSR1 has tmux make it again."
    )


def close(session: Session | None) -> None:
    """Returns once the agent has stopped, so that it cannot write behind a removal."""
    if session is None or session.keeper:
        return
    if pane := session.agent_pane:
        _stop_group(pane.pid, SessionFolder(session.slug))
    tmux.kill_session(names.session_name(session.slug))


def _has_agent(slug: str, panes: list[tmux.Pane]) -> bool:
    pids = {pane.pid for pane in panes if not pane.dead}
    folder = SessionFolder(slug)
    wrapper = folder.wrapper_pid()
    if wrapper is None:  # just launched, or not by this crew
        return bool(pids)
    return wrapper in pids and not folder.has_exited()


def _stop_group(leader: int, folder: SessionFolder) -> None:
    if os.getpgrp() == leader:
        os.setpgid(0, 0)  # the agent itself asked, and this process has a job to finish
    deadline = time.monotonic() + GRACE_SECONDS
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGTERM)
        # The wrapper may linger as a zombie, but it notes the exit status once its agent has gone.
        while _exists(leader) and not folder.exit() and time.monotonic() < deadline:
            time.sleep(0.002)
        os.killpg(leader, signal.SIGKILL)


def _exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True
