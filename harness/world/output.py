"""What "it" and "the output" mean in a step: how the latest command ended, and what it printed."""

import dataclasses
import re
import unicodedata
from typing import Any, Literal

from .capture import MOST_KEPT_MB, MOST_SAVED_MB
from .commands import Commands, Result
from .data import NotData, parsed
from .escapes import plain
from .host import Host
from .matchers import mentions
from .polling import Mismatch
from .subject import Subject

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

Stream = Literal["output", "stdout", "stderr"]
STREAMS = {"output": "the output", "stdout": "the standard output", "stderr": "the error output"}


class Output:
    def __init__(self, host: Host, commands: Commands) -> None:
        self._host = host
        self._commands = commands

    mentions = staticmethod(mentions)

    @staticmethod
    def lines_mentioning(text: str, phrase: str) -> int:
        return sum(mentions(line, phrase) for line in plain(text).splitlines())

    @property
    def exit_code(self) -> int | None:
        return self._commands.last.exit_code

    def ended(self) -> Result:
        """The latest command, once it has ended."""
        if self.exit_code is None:
            self._readable()
        return self._host.expect.eventually(
            "the command to end", lambda: self._commands.last, lambda seen: seen.finished
        )

    def text(self, stderr_only: bool = False) -> str:
        last = self._readable()
        return plain(last.stderr if stderr_only else last.output)

    def subject(self, stream: Stream = "output", process: str | None = None) -> Subject:
        """Of the background command of that name, or else of the latest command."""

        def so_far() -> Result:
            return (
                self._commands.called(process).so_far()
                if process is not None
                else self._commands.last
            )

        def read() -> str | None:
            # A command that has only just been started has not yet printed what it should not.
            result = self._readable(so_far(), stream)
            if result.screen and stream == "stderr":
                raise Mismatch("an error output", "it ran on a terminal, where all is one output")
            has_begun = result.exit_code is not None or result.stdout or result.stderr
            return plain(getattr(result, stream)) if has_begun else None

        name = STREAMS[stream] + (f' of "{process}"' if process else "")
        return Subject(
            self._host,
            "" if name == STREAMS["output"] else name,
            read,
            lambda: so_far().exit_code is not None,
            data=self.subject("stdout", process) if stream == "output" else None,
        )

    @staticmethod
    def width(line: str) -> int:
        letters = line.expandtabs()
        return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)

    def look(self) -> str | None:
        """None for no output, and for output with control characters that are not colours."""
        raw = self._readable().output.replace("\r\n", "\n")
        uncoloured = COLOUR.sub("", raw)
        if not raw or CONTROL_CHARACTER.search(uncoloured):
            return None
        return "plain text" if raw == uncoloured else "coloured"

    def json(self) -> Any:
        """For steps in Python."""
        value = parsed(self._readable(stream="stdout").stdout, "JSON")
        if isinstance(value, NotData):
            raise Mismatch("JSON on stdout", value.why)
        return value

    def _readable(self, result: Result | None = None, stream: Stream = "output") -> Result:
        last = result or self._commands.last
        if last.checked_by:
            raise Mismatch(
                "the latest command to be one whose output is recorded",
                f"it ran on a screen; check it with `{last.checked_by}`",
            )
        wholes = {}
        for name in last.cut:
            if stream not in ("output", name):
                continue
            read = None if last.screen else last.whole.get(name)
            if not read or (text := read()) is None:
                most = MOST_SAVED_MB if read else MOST_KEPT_MB
                raise Mismatch(
                    f"at most {most} MB on {name}, since more is not kept for checks",
                    "more; pass it through a program such as tail, grep or cksum, and check that",
                )
            wholes[name] = text
        if not wholes:
            return last
        stdout, stderr = wholes.get("stdout", last.stdout), wholes.get("stderr", last.stderr)
        return dataclasses.replace(last, stdout=stdout, stderr=stderr)
