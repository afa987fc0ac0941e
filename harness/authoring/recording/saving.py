"""Writing a new feature file, with settings if it needs them, and proving that it passes."""

import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import yaml

from ... import settings
from ...gherkin.features import Unreadable, feature_files
from ...gherkin.project import Project, project_of
from .script import Recording
from .takes import CannotSave, replay

PACKS_FOR_ANY_PROGRAM = ["cli", "http"]
#: Whatever depends on the time of day has to have moved on before the commands are run again.
CLOCK_TICK_SECONDS = 1.1
MOST_TRIES = 3


def existing_project(feature: Path) -> Project:
    try:
        return project_of(feature.resolve().parent)
    except Unreadable as error:
        raise CannotSave(f"{error.path}:{error.line}: {error}") from None


def project_for(feature: Path) -> tuple[Project, bool]:
    """Its project, and whether the settings of that have yet to be written.

    They would apply to every feature below them, so they go only where there is no other.
    """
    folder, here = feature.resolve().parent, Path.cwd()
    for place in [here, folder] if folder.is_relative_to(here) else [folder]:
        if not settings.find(folder) and _is_free(place):
            return Project(place, settings.Settings(packs=PACKS_FOR_ANY_PROGRAM)), True
    return existing_project(feature), False


def _is_free(folder: Path) -> bool:
    """Not a home or /tmp, below which other projects come and go."""
    if not folder.is_dir():
        return True
    is_shared = Path.home().is_relative_to(folder) or folder.stat().st_mode & stat.S_ISVTX
    return not (is_shared or feature_files(folder))


def write_new(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise CannotSave(f"Cannot write {path}: {error.strerror}; name another place.") from None


def write_settings(project: Project) -> Path:
    path = project.folder / settings.FILE_NAME
    text = f"packs: [{', '.join(project.settings.packs)}]\n"
    if programs := project.settings.programs:
        text += yaml.safe_dump({"programs": programs}, allow_unicode=True, width=sys.maxsize)
    write_new(path, text)
    return path


def prove(path: Path, head: str, recordings: Sequence[Recording], project: Project) -> None:
    """The file is ours. Each time that it fails, take more of what its commands may print."""
    time.sleep(CLOCK_TICK_SECONDS)
    for _ in range(MOST_TRIES):
        for recording in recordings:
            recording.runs.append(replay(project, recording.commands))
        path.write_text(feature_text(head, recordings), "utf-8")
        with tempfile.TemporaryDirectory() as reports:
            command = [
                sys.executable,
                "-P",
                "-m",
                "crewspec.cli",
                "run",
                str(path.absolute()),
                "-q",
            ]
            options = [f"--report-dir={reports}", f"--override-ini=cache_dir={reports}"]
            done = subprocess.run([*command, *options], capture_output=True, errors="replace")
        if done.returncode == 0:
            return
    trouble = f"Wrote {path}, but it does not pass as it is; mend the step above."
    raise CannotSave(f"{done.stdout}{done.stderr}\n{trouble}")


def feature_text(head: str, recordings: Sequence[Recording]) -> str:
    return "\n".join([head, *(recording.gherkin() for recording in recordings)])
