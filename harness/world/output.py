"""What a command printed, matched loosely, and how it exited."""

import json
import re
import unicodedata
from typing import Any

from .commands import Commands
from .polling import Mismatch

ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def mentions(text: str, phrase: str) -> bool:
    """Whole words, in any letter case and spacing: "T-1" is not mentioned by "T-10"."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    before = r"(?<![^\W_])" if phrase[:1].isalnum() else ""
    after = r"(?![^\W_])" if phrase[-1:].isalnum() else ""
    return bool(re.search(before + pattern + after, text, re.IGNORECASE))


class Output:
    def __init__(self, commands: Commands) -> None:
        self._commands = commands

    mentions = staticmethod(mentions)

    @property
    def exit_code(self) -> int | None:
        return self._commands.last.exit_code

    def text(self, stderr_only: bool = False) -> str:
        last = self._commands.last
        return ESCAPE_SEQUENCE.sub("", last.stderr if stderr_only else last.output)

    @staticmethod
    def width(line: str) -> int:
        return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)

    def look(self) -> str | None:
        """None for no output, and for output with control characters that are not colours."""
        raw = self._commands.last.output
        uncoloured = COLOUR.sub("", raw)
        if not raw or CONTROL_CHARACTER.search(uncoloured):
            return None
        return "plain text" if raw == uncoloured else "coloured"

    def json(self) -> Any:
        try:
            return json.loads(self._commands.last.stdout)
        except ValueError as error:
            raise Mismatch(f"JSON on stdout ({error})", str(self._commands.last)) from None
