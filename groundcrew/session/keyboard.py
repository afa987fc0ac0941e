"""Types a prompt into a live agent, as text and never as keys."""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import printable
from groundcrew.session import presence, tmux

ECHO_SECONDS = 10

# A CLI may take an Enter that comes right after text for a part of that text.
_BEFORE_ENTER_SECONDS = 0.2
_GLANCE_SECONDS = 0.05
_SHELL = re.compile(r"-?(\S*/)?((ba|da|a|z|k|mk|c|tc)?sh|fish|nu|pwsh|xonsh|elvish)")


class Hindrance(CrewError):
    """Why nothing was sent."""


class Attached(Hindrance):
    def __init__(self) -> None:
        super().__init__("someone is attached to its session")


class NoPrompt(Hindrance):
    """The agent is there, and keys would not make a prompt."""


class Keyboard:
    def __init__(
        self, slug: str, prompt_sign: str, in_dialog: Callable[[presence.Session], bool]
    ) -> None:
        """`prompt_sign` stands before the cursor at an empty prompt. It is "" if none is known."""
        self._slug, self.prompt_sign, self._in_dialog = slug, prompt_sign, in_dialog

    def require_prompt(self) -> None:
        if not self._is_at_prompt(self._pane()):
            raise NoPrompt("its screen shows a dialog, or text that has not been sent")

    def send(self, pieces: Sequence[str], *, may_be_typed: bool = False) -> None:
        """The last piece must be short, since a CLI shows a long paste only as a placeholder."""
        last_word = pieces[-1].split()[-1]
        if not (may_be_typed and self._ends_with(self._pane(), last_word)):
            self.require_prompt()
            for piece in pieces:
                self._paste("\t".join(map(printable, piece.split("\t"))), as_keys=False)
        time.sleep(_BEFORE_ENTER_SECONDS)
        if self.prompt_sign and not within(
            ECHO_SECONDS, lambda: self._ends_with(self._pane(), last_word)
        ):
            raise NoPrompt("the text did not appear at its prompt")
        self._paste("\n", as_keys=True)

    def shows_empty_prompt(self) -> bool:
        with suppress(Hindrance):
            return bool(self.prompt_sign) and self._is_at_prompt(self._pane())
        return False

    def _paste(self, text: str, *, as_keys: bool) -> None:
        if not tmux.paste_unless_attached(self._pane().id, text, as_keys=as_keys):
            raise Attached

    def _pane(self) -> tmux.Pane:
        """Asked anew before each step, since any of this may change at any moment."""
        session = presence.sessions().get(self._slug)
        pane = session.agent_pane if session and session.alive else None
        if session is None or pane is None:
            raise Hindrance("its agent has ended")
        if pane.attached:
            raise Attached
        if _has_open_shell(pane):
            raise Hindrance("a shell has its terminal, so its agent may have ended")
        if self._in_dialog(session):
            raise NoPrompt("it has a dialog open")
        return pane

    def _is_at_prompt(self, pane: tmux.Pane) -> bool:
        if not self.prompt_sign:
            return True
        line, column = tmux.cursor_line(pane.id)
        return line.ljust(column)[:column] == self.prompt_sign

    @staticmethod
    def _ends_with(pane: tmux.Pane, word: str) -> bool:
        return tmux.cursor_line(pane.id)[0].rstrip().endswith(word)


def within(seconds: float, has_happened: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not has_happened():
        if time.monotonic() > deadline:
            return False
        time.sleep(_GLANCE_SECONDS)
    return True


def is_interactive_shell(argv: Sequence[str]) -> bool:
    """One that was given neither a command nor a script."""
    if not (argv and _SHELL.fullmatch(argv[0])):
        return False
    words = iter(argv[1:])
    for word in words:
        if word in ("-o", "--rcfile", "--init-file"):
            next(words, None)
        elif not word.startswith("-") or re.fullmatch(r"-\w*c\w*|--command.*", word):
            return False
    return True


def _has_open_shell(pane: tmux.Pane) -> bool:
    """As a command such as `my-agent; bash` leaves. An agent's own shells have other terminals."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pane.pid).children(recursive=True):
            with suppress(psutil.Error, OSError):
                if os.getsid(process.pid) == pane.pid and is_interactive_shell(process.cmdline()):
                    return True
    return False
