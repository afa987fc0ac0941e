"""Telling whether two machines have the same things. A remote worker loads this before pytest."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("crewspec", "crewspec.steps", "crewspec.fakes", "crewspec.scenarios")
#: Each is the same in all jobs of one run, also in a job that is tried again: GitHub Actions,
#: GitLab, Buildkite, CircleCI and Azure Pipelines.
BUILD_VARIABLES = (
    "GITHUB_RUN_ID",
    "CI_PIPELINE_ID",
    "BUILDKITE_BUILD_ID",
    "CIRCLE_PIPELINE_ID",
    "BUILD_BUILDID",
)
LENGTH = 16


def of_data(data: object) -> str:
    return hashlib.sha256(ascii(data).encode()).hexdigest()[:LENGTH]


def of_file(path: str | Path) -> str | None:
    """None if it is not a file that can be read."""
    try:
        if Path(path).is_file():
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:LENGTH]
    except OSError:
        pass
    return None


def of_texts(paths: Iterable[Path]) -> str:
    """Wherever the files are, and whichever line endings a checkout gave them."""
    return of_data(sorted(of_data(path.read_text("utf-8-sig", "replace")) for path in paths))


def of_crewspec() -> str:
    """Its version would not tell two commits apart."""
    specs = filter(None, map(find_spec, PACKAGES))
    folders = [Path(spec.origin).parent for spec in specs if spec.origin]
    files = {path for folder in folders for path in folder.rglob("*")}
    return of_texts(path for path in files if path.suffix in (".py", ".feature"))


def git(folder: Path, *arguments: str, text: str = "") -> str:
    """What it prints; nothing where there is no git or no repository."""
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, input=os.fsencode(text), capture_output=True
        )
    except OSError:
        return ""
    return "" if done.returncode else os.fsdecode(done.stdout)


def of_checkout(folder: Path, *, but_for: Path) -> tuple[str, str]:
    """Its commit, and a digest of the changes to tracked files, and of the untracked features."""
    if not (commit := git(folder, "rev-parse", "HEAD").strip()):
        return "", ""
    tracked = (":/", f":(top,exclude,glob)**/{but_for.name}")
    changes = git(folder, "diff-index", "--patch", "--full-index", "HEAD", "--", *tracked)
    new = git(folder, "ls-files", "-z", "--others", "--exclude-standard", "*.feature").split("\0")
    changes += "".join(f"{name} {of_file(folder / name)}" for name in new if name)
    return commit, changes and of_data(changes)


def build_id() -> str:
    return next(filter(None, map(os.environ.get, BUILD_VARIABLES)), "")


def portable(text: str, folder: Path) -> str:
    """With `.` for this folder in each path, since it has another name on another machine."""
    return re.sub(rf"""(?<![^\s='"]){re.escape(str(folder))}(?![^/\s'"])""", ".", text)
