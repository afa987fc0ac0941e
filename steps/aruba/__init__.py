"""The steps of aruba 2.1, so that a suite written for Cucumber runs as it is."""

from typing import TYPE_CHECKING

from .. import Keyword
from .._quoting import QUOTED
from .._sentence import TYPES, Sentence

__all__ = ["Aruba", "Claim", "Mismatch", "Process", "chomped", "unescaped"]

if TYPE_CHECKING:
    from harness.aruba.claims import Claim
    from harness.aruba.process import Process
    from harness.aruba.session import Aruba
    from harness.aruba.text import chomped, unescaped
    from harness.world.polling import Mismatch
else:
    from crewspec.aruba.claims import Claim
    from crewspec.aruba.text import chomped, unescaped
    from crewspec.world.polling import Mismatch

    Aruba = Process = object

FILE = "{a:a|the} file[ named] {path:quoted}"
FILE_OR_DIRECTORY = "{a:a|the} {kind:file|directory}[ named] {path:quoted}"


def _inside(text: str) -> str:
    return text[1:-1]


def _string(text: str) -> str:
    return _inside(text).replace('\\"', '"').replace("\\'", "'")


class _ArubaSentence(Sentence):
    """aruba's steps differ in how they quote a text, and so in what it may hold."""

    types = TYPES | {
        "quoted": (r'"[^"]*"', _inside, '"<{}>"'),
        "any": (r'".*"', _inside, '"<{}>"'),
        "string": (QUOTED + "|" + QUOTED.replace('"', "'"), _string, '"<{}>"'),
        "ticks": (r"`[^`]*`", _inside, "`<{}>`"),
        "line": (r"`.*`", _inside, "`<{}>`"),
        "regexp": (r"/[^/]*/|%r<[^>]*>", lambda text: _inside(text.removeprefix("%r")), "/<{}>/"),
        "digits": (r"[0-9]+", int, "<{}>"),
        "number": (r"[0-9]+\.?[0-9]*|\.[0-9]+", float, "<{}>"),
        "ignored": (r".*", str, ""),
    }


given = Keyword("Given", _ArubaSentence)
when = Keyword("When", _ArubaSentence)
then = Keyword("Then", _ArubaSentence)
