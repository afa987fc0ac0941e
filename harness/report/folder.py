"""The report folder. Only its four files are ever replaced; anything else in it is left alone."""

from pathlib import Path

from ..world.files import write_whole
from . import cucumber, page, results

JUNIT = "junit.xml"
PAGE = "index.html"
#: Files whose names are common, and what ours say near their start.
SIGNATURES = {PAGE: 'name="generator" content="crewspec"', results.FILE_NAME: results.FORMAT}


class Unusable(Exception):
    """Reports cannot go in that folder."""


def prepare(folder: Path) -> None:
    """Fail before the run, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, signature in SIGNATURES.items():
            if (folder / name).exists():
                with (folder / name).open("rb") as file:
                    if signature.encode() not in file.read(500):
                        raise Unusable(f"{folder / name} is not crewspec's, and would be replaced")
        (folder / JUNIT).open("a").close()
    except OSError as error:
        raise Unusable(f"cannot write reports in {folder}: {error.strerror}") from None


def write(folder: Path, run: results.Results) -> None:
    write_whole(folder / results.FILE_NAME, results.dumps(run))
    write_whole(folder / "cucumber.json", cucumber.dumps(run))
    write_whole(folder / PAGE, page.render(run))
