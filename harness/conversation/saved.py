"""The transcripts on disk: what their files are called, and finding a scenario's latest."""

import json
import re
import time
from pathlib import Path

import msgspec

from ..gherkin.lint.problem import shown
from .errors import Mistake
from .transcript import FORMAT_VERSION, ConversationResult

#: In the report folder. It holds a folder for each run.
FOLDER = "conversations"


class Saved(ConversationResult, kw_only=True):
    scenario: str
    #: Whether a secret was hidden in it. 0.1.0 did not say, so it may have been.
    masked: bool = True


def folder_name(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime(moment))


def file_name(number: str, scenario: str) -> str:
    words = re.sub(r"\W+", "-", scenario.partition("::")[2].lower()).strip("-")
    return f"{number}-{words[:50]}.json"


def latest(place: Path, scenario: str, agent: str) -> tuple[Path, Saved]:
    """`place` is a transcript, or any folder above some. Their own are named for the time."""
    files = [place] if place.is_file() else place.rglob(file_name("[0-9]*", scenario))
    for file in sorted(files, key=lambda file: file.parts[-2:], reverse=True):
        saved = _read(file)
        if (saved.scenario, saved.agent) == (scenario, agent) and saved.runs:
            return file, saved
    raise Mistake(
        f'{shown(place)} has no transcript of {scenario} with "{agent}"; run it first, from this '
        "folder, or say where its transcript is with --from"
    )


def _read(file: Path) -> Saved:
    advice = "name another with --from, or run the scenario again"
    try:
        saved = msgspec.convert(json.loads(file.read_bytes()), Saved)
    except (OSError, ValueError, RecursionError) as error:
        raise Mistake(f"{shown(file)} is not a transcript ({error}); {advice}") from None
    if saved.version != FORMAT_VERSION:
        raise Mistake(f"{shown(file)} is in version {saved.version} of the format; {advice}")
    return saved
