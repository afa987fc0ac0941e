"""Which of crew's sessions exist, and closing one."""

import os
import signal
import time
from contextlib import suppress

import msgspec

from groundcrew import names
from groundcrew.session import tmux
from groundcrew.session.folder import SessionFolder

GRACE_SECONDS = 3


class Session(msgspec.Struct, frozen=True):
    slug: str
    panes: list[tmux.Pane]
    # A window that a person opened keeps a session after its agent has gone.
    alive: bool

    @property
    def attached(self) -> bool:
        return self.panes[0].attached

    @property
    def agent_pane(self) -> tmux.Pane | None:
        """None if crew did not launch it, or its agent has gone."""
        pid = SessionFolder(self.slug).wrapper_pid()
        return next((pane for pane in self.panes if pane.pid == pid and not pane.dead), None)


def sessions() -> dict[str, Session]:
    """By slug. Raises a TmuxError if tmux cannot be asked."""
    by_slug: dict[str, list[tmux.Pane]] = {}
    for pane in tmux.panes():
        if pane.session.startswith(names.SESSION_PREFIX):
            by_slug.setdefault(pane.session.removeprefix(names.SESSION_PREFIX), []).append(pane)
    return {slug: Session(slug, panes, _has_agent(slug, panes)) for slug, panes in by_slug.items()}


def close(session: Session | None) -> None:
    """Returns once the agent has stopped, so that it cannot write behind a removal."""
    if session is None:
        return
    if pane := session.agent_pane:
        _stop_group(pane.pid, SessionFolder(session.slug))
    tmux.kill_session(names.session_name(session.slug))
    SessionFolder(session.slug).hand_in()


def _has_agent(slug: str, panes: list[tmux.Pane]) -> bool:
    pids = {pane.pid for pane in panes if not pane.dead}
    folder = SessionFolder(slug)
    wrapper = folder.wrapper_pid()
    if wrapper is None:  # just launched, or not by this crew
        return bool(pids)
    return wrapper in pids and not folder.exit_status.exists()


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
