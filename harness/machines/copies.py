"""Whether a worker's copy of the project is the same as ours. It loads this before pytest."""

import os
from collections.abc import Collection
from pathlib import Path

from . import fingerprints

#: Where git cannot say what is built, only these have to be on both machines.
SUITE_FILES = (".feature", ".py", "crewspec.yaml", "pytest.ini", "pytest.toml", "pyproject.toml")

#: The digest of each file, by its path from the folder of the run. None if it is not there.
Files = dict[str, str | None]


def names_in(folder: Path, made: Collection[str]) -> list[str]:
    """The project's files, without what is built or written by a run, or in a `made` folder."""

    def is_source(name: str) -> bool:
        return name == ".." or not (name[0] == "." or name in made)

    if tracked := _listed(folder, "--cached"):
        new = _listed(folder, "--others", "--exclude-standard")
        return tracked + [name for name in new if all(map(is_source, Path(name).parent.parts))]
    found = []
    for top, folders, names in os.walk(folder):
        holds_reports = {"results.json", "cucumber.ndjson"} <= set(names) and Path(top) != folder
        folders[:] = [] if holds_reports else filter(is_source, folders)
        found += [] if holds_reports else [os.path.relpath(Path(top, n), folder) for n in names]
    return found


def _listed(folder: Path, *options: str) -> list[str]:
    return fingerprints.git(folder, "ls-files", "-z", *options, ":/").split("\0")[:-1]


def survey(ours: Collection[str], made: Collection[str]) -> Files:
    """On the worker: of the files that we have, and of any more that it has."""
    return {name: fingerprints.of_file(name) for name in {*ours, *names_in(Path.cwd(), made)}}


def differences(folder: Path, ours: Files, theirs: Files) -> list[str]:
    changed = [name for name in ours if theirs[name] and theirs[name] != ours[name]]
    only_here = {name for name in ours if ours[name] and not theirs[name]}
    only_there = {n for n in theirs.keys() - ours if theirs[n] and not (folder / n).exists()}
    return sorted([*changed, *_sources_among(folder, only_here | only_there)])


def _sources_among(folder: Path, names: set[str]) -> set[str]:
    """Only git can tell a file that was added or deleted from one that a machine has built."""
    if not (names and _listed(folder, "--cached")):
        return {name for name in names if name.endswith(SUITE_FILES)}
    ignored = fingerprints.git(folder, "check-ignore", "-z", "--stdin", text="\0".join(names))
    return names.difference(ignored.split("\0"))
