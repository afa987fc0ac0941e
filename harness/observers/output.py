"""What a command printed, matched loosely, and how it exited."""

import json
import re
from typing import Any

from ..commands import Crew
from ..polling import Mismatch

ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")


def mentions(text: str, phrase: str) -> bool:
    """Whole words, in any letter case and spacing: "T-1" is not mentioned by "T-10"."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    before = r"(?<![^\W_])" if phrase[:1].isalnum() else ""
    after = r"(?![^\W_])" if phrase[-1:].isalnum() else ""
    return bool(re.search(before + pattern + after, text, re.IGNORECASE))


class Output:
    def __init__(self, crew: Crew) -> None:
        self._crew = crew

    mentions = staticmethod(mentions)

    @property
    def exit_code(self) -> int | None:
        return self._crew.last.exit_code

    def text(self, stderr_only: bool = False) -> str:
        last = self._crew.last
        return ESCAPE_SEQUENCE.sub("", last.stderr if stderr_only else last.output)

    def json(self) -> Any:
        try:
            return json.loads(self._crew.last.stdout)
        except ValueError as error:
            raise Mismatch(f"JSON on stdout ({error})", str(self._crew.last)) from None
