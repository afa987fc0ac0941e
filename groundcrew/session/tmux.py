"""The only module that runs tmux. Every target is exact, so `crew-t-1` never means `crew-t-10`."""

import os
from pathlib import Path

import msgspec

from groundcrew import process
from groundcrew.errors import CrewError

TIMEOUT_SECONDS = 30
# What a detached session gets; tmux's own 80x24 garbles agents' screens.
COLUMNS, ROWS = 160, 48

_PANE_FORMAT = (
    "#{pane_pid} #{pane_dead} #{session_attached} #{window_activity} #{pane_id} #{session_name}"
)
_NO_SESSIONS = ("no server running", "(No such file or directory)", "no current target")
_SERVER_LEAVING = ("server exited", "lost server")
_NO_SUCH_SESSION = ("can't find session", *_NO_SESSIONS, *_SERVER_LEAVING)


class TmuxError(CrewError):
    pass


class Pane(msgspec.Struct, frozen=True):
    session: str
    id: str
    pid: int
    dead: bool
    attached: bool
    active_at: int


def command(*arguments: str) -> list[str]:
    # Without -L, tmux would use the server of whatever session crew happens to be run from.
    return ["tmux", "-L", os.environ.get("GROUNDCREW_TMUX_SOCKET") or "default", *arguments]


def panes() -> list[Pane]:
    """Raises a TmuxError if it cannot tell; no server just means no panes."""
    listed = call("list-panes", "-a", "-F", _PANE_FORMAT, harmless=_NO_SESSIONS + _SERVER_LEAVING)
    rows = (line.split(" ", 5) for line in listed.split("\n") if line)
    return [
        Pane(session, pane_id, int(pid or 0), dead == "1", attached != "0", int(activity))
        for pid, dead, attached, activity, pane_id, session in rows
    ]


def new_session(name: str, argv: list[str], *, cwd: Path) -> None:
    size = ("-x", str(COLUMNS), "-y", str(ROWS))
    # A user's tmux.conf could otherwise end the session at once, or keep it after its agent.
    options = (
        *(";", "set-option", "-t", f"={name}:", "destroy-unattached", "off"),
        *(";", "set-option", "-w", "-t", f"={name}:", "remain-on-exit", "off"),
        *(";", "set-option", "-s", "exit-unattached", "off"),
    )
    # The folder is not given with -c, where tmux would run a `#(command)` in its name.
    call("new-session", "-d", "-s", name, *size, *argv, *options, cwd=cwd)


def kill_session(name: str) -> None:
    call("kill-session", "-t", f"={name}", harmless=_NO_SUCH_SESSION)


def call(*arguments: str, cwd: Path | None = None, harmless: tuple[str, ...] = ()) -> str:
    """What tmux printed; nothing if it failed with one of the `harmless` complaints."""
    # A server whose last session has just ended drops the clients that connect as it leaves.
    for _ in range(3):
        try:
            finished = process.run(command(*arguments), cwd=cwd, timeout=TIMEOUT_SECONDS)
        except OSError as error:
            raise TmuxError(f"cannot run tmux: {error.strerror}. Is it installed?") from None
        if finished.ok:
            return finished.stdout.decode(errors="replace")
        if any(phrase in finished.complaint for phrase in harmless):
            return ""
        if not any(phrase in finished.complaint for phrase in _SERVER_LEAVING):
            break
    problem = f"no answer in {TIMEOUT_SECONDS} s" if finished.cut_off else finished.complaint
    raise TmuxError(f"tmux {arguments[0]} failed: {problem or f'status {finished.exit_code}'}")
