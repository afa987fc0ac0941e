"""The only module that builds tmux commands.

Every target is exact, so `crew-t-1` never means `crew-t-10`.
"""

import os
import shlex
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import places, process
from groundcrew.foundation.errors import CrewError

VERSION_COMMAND = ("tmux", "-V")
TIMEOUT_SECONDS = 30
# What a detached session gets; tmux's own 80x24 garbles agents' screens.
COLUMNS, ROWS = 160, 48

# A session's option: the state folder that started it, in hex so that any path is one word.
_STARTED_BY = "@groundcrew_state"
_PANE_FORMAT = (
    "#{pane_pid} #{pane_dead} #{session_attached} #{window_activity} #{pane_id} "
    f"#{{{_STARTED_BY}}} #{{s/ /_/:pane_title}} #{{session_name}}"
)
# tmux refuses a command line near 16 KB.
_PANES_A_CALL = 100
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
    started_by: str = ""
    # As its program set it, with `_` for each space.
    title: str = ""


class Attachment(msgspec.Struct, frozen=True):
    """The command that takes a person to a session."""

    argv: list[str]
    environment: dict[str, str]
    # False if it only switches the tmux client that this terminal is in, and returns at once.
    takes_terminal: bool


def panes() -> list[Pane]:
    """Raises a TmuxError if it cannot tell; no server just means no panes."""
    listed = _call("list-panes", "-a", "-F", _PANE_FORMAT, harmless=_NO_SESSIONS + _SERVER_LEAVING)
    return [_pane(line) for line in listed.split("\n") if line]


def new_session(name: str, argv: list[str], *, cwd: Path) -> None:
    size = ("-x", str(COLUMNS), "-y", str(ROWS))
    # tmux 3.2 ignores the size, and later ones do while a client is attached to another session.
    # Resizing also pins the size, which a person who attaches must be able to change.
    resize = (
        *(";", "resize-window", "-t", f"={name}:", *size),
        *(";", "set-option", "-w", "-u", "-t", f"={name}:", "window-size"),
    )
    # A user's tmux.conf could otherwise end the session at once, or keep it after its agent.
    options = (
        *(";", "set-option", "-t", f"={name}:", "destroy-unattached", "off"),
        *(";", "set-option", "-w", "-t", f"={name}:", "remain-on-exit", "off"),
        *(";", "set-option", "-s", "exit-unattached", "off"),
        *(";", "set-option", "-t", f"={name}:", _STARTED_BY, bytes(places.state_home()).hex()),
    )
    # The folder is not given with -c, where tmux would run a `#(command)` in its name.
    _call("new-session", "-d", "-s", name, *size, *argv, *options, *resize, cwd=cwd)


def kill_session(name: str) -> None:
    _call("kill-session", "-t", f"={name}", harmless=_NO_SUCH_SESSION)


def capture(pane_ids: list[str]) -> dict[str, str]:
    """What each pane shows. Those in a batch with one that has just ended are left out."""
    screens: dict[str, str] = {}
    for start in range(0, len(pane_ids), _PANES_A_CALL):
        batch, end = pane_ids[start : start + _PANES_A_CALL], f"end{os.urandom(8).hex()}"
        commands: list[str] = []
        for pane in batch:
            commands += ("capture-pane", "-p", "-t", pane, ";", "display-message", "-p", end, ";")
        with suppress(TmuxError):
            shown = _call(*commands[:-1]).split(f"{end}\n")
            screens |= {pane: text.rstrip() for pane, text in zip(batch, shown, strict=False)}
    return screens


def cursor_line(pane_id: str) -> tuple[str, int]:
    """The line that the cursor is on, and its column."""
    where = ("display-message", "-p", "-t", pane_id, "#{cursor_x} #{cursor_y}")
    cursor, *lines = _call(*where, ";", "capture-pane", "-p", "-t", pane_id).split("\n")
    column, row = map(int, cursor.split())
    return lines[row], column


def paste_unless_attached(pane_id: str, text: str, *, as_keys: bool) -> bool:
    """Says whether it did. With `as_keys` it is not marked as a paste, so a line break is Enter.

    Unlike `send-keys`, this reaches no other pane. tmux asks and pastes in one step.
    """
    name = f"crew-{os.urandom(8).hex()}"
    flags = "-d" if as_keys else "-d -p -r"
    # In copy mode, tmux would leave out the marks around the paste.
    paste = f"copy-mode -q -t {pane_id} ; paste-buffer {flags} -b {name} -t {pane_id}"
    refuse = f"delete-buffer -b {name} ; display-message -p attached"
    watched = "#{||:#{session_attached},#{window_active_clients}}"
    load = ("load-buffer", "-b", name, "-")
    choose = ("if-shell", "-F", "-t", pane_id, watched, refuse, paste)
    return not _call(*load, ";", *choose, stdin=text.encode(errors="replace"))


def capture_own_pane() -> str:
    """Shell text for inside a pane, whose PATH and TMUX_TMPDIR need not be crew's."""
    program, *options = _command("capture-pane", "-p", "-J", "-S", "-")
    client = shlex.join([process.find_program(program) or program, *options])
    sockets = shlex.quote(os.environ.get("TMUX_TMPDIR") or "/tmp")
    return f'TMUX_TMPDIR={sockets} {client} -t "$TMUX_PANE"'


def attachment(name: str) -> Attachment:
    environment = dict(os.environ)
    if _inside_our_server():
        return Attachment(_command("switch-client", "-t", f"={name}:"), environment, False)
    environment.pop("TMUX", None)  # or tmux would refuse to open inside another server's pane
    return Attachment(_command("attach-session", "-t", f"={name}:"), environment, True)


def _pane(line: str) -> Pane:
    pid, dead, attached, active, pane_id, by, title, session = line.split(" ", 7)
    state = (dead == "1", attached != "0", int(active))
    return Pane(session, pane_id, int(pid or 0), *state, _unhex(by), title)


def _unhex(word: str) -> str:
    with suppress(ValueError):
        return os.fsdecode(bytes.fromhex(word))
    return ""


def _inside_our_server() -> bool:
    socket = os.environ.get("TMUX", "").rsplit(",", 2)[0]
    if not socket:
        return False
    ours = _call("display-message", "-p", "#{socket_path}").rstrip("\n")
    return os.path.realpath(socket) == os.path.realpath(ours)


def _call(
    *arguments: str, cwd: Path | None = None, harmless: tuple[str, ...] = (), stdin: bytes = b""
) -> str:
    """What tmux printed; nothing if it failed with one of the `harmless` complaints."""
    # A server whose last session has just ended drops the clients that connect as it leaves.
    for _ in range(3):
        try:
            finished = process.run(
                _command(*arguments), cwd=cwd, stdin=stdin, timeout=TIMEOUT_SECONDS
            )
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


def _command(*arguments: str) -> list[str]:
    # Without -L, tmux would use the server of whatever session crew happens to be run from.
    return ["tmux", "-L", os.environ.get("GROUNDCREW_TMUX_SOCKET") or "default", *arguments]
