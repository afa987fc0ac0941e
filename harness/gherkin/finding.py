"""Which features a run is about, and so which packs it loads, before pytest has collected any."""

import contextlib
import functools
import re
from collections.abc import Iterable
from pathlib import Path

from .. import settings
from ..packs import DEFAULT_PACKS, PACKS, with_needs
from .compounds import defines_steps
from .features import Unreadable, feature_files, is_feature
from .project import packaged_scenarios, project_of


def is_packaged(argument: str) -> bool:
    """As a summary names them: `catalog/crash.feature::CRASH-03`. The user's own files go first."""
    path = Path(argument.partition("::")[0])
    return not path.exists() and (packaged_scenarios() / path).exists()


def paths_in(arguments: Iterable[str]) -> list[Path]:
    """Those that are there. Any other word may be the value of an option that is not yet known."""
    paths = []
    for argument in arguments:
        with contextlib.suppress(OSError):  # too long for a name
            start = packaged_scenarios() if is_packaged(argument) else Path.cwd()
            if (path := start / argument.partition("::")[0]).exists():
                paths.append(path.resolve())
    return paths


@functools.cache
def default_paths(folder: Path, tag_expression: str) -> list[Path]:
    """For a run with no path: the project's own features, unless `-m` asks for packaged ones."""
    own = own_features(search_start(folder))
    if "crew" not in _packs_of(folder):
        return own
    asked = set(re.findall(r"[\w-]+", tag_expression))
    if asked and own and (asked - _tags_in(own)) & _tags_in(feature_files(packaged_scenarios())):
        own = []
    return own or [packaged_scenarios()]


def search_start(folder: Path) -> Path:
    """Cucumber looks only in features/. Its projects have others in fixtures/ and tmp/."""
    follows_cucumber = any(PACKS[name].follows_cucumber for name in _packs_of(folder))
    return folder / "features" if follows_cucumber and (folder / "features").is_dir() else folder


def own_features(folder: Path) -> list[Path]:
    """A folder that is no project, such as /tmp, may hold anybody's, so it is not searched."""
    if settings.find(folder) or any((each / ".git").exists() for each in (folder, *folder.parents)):
        found = feature_files(folder)
    else:
        found = sorted(path for path in folder.iterdir() if is_feature(path.name))
        found += feature_files(folder / "features") if (folder / "features").is_dir() else []
    in_a_clone = any(path.is_relative_to(packaged_scenarios()) for path in found)
    return [] if in_a_clone else [path for path in found if not defines_steps(path)]


def _tags_in(files: Iterable[Path]) -> set[str]:
    texts = (path.read_text("utf-8", "replace") for path in files if path.is_file())
    return {tag for text in texts for tag in re.findall(r"@([\w-]+)", text)}


def folders_in(paths: Iterable[Path]) -> set[Path]:
    """Those that hold the features at these paths, and any path that has none."""
    return {
        folder for path in paths for folder in [f.parent for f in feature_files(path)] or [path]
    }


def _packs_of(folder: Path) -> tuple[str, ...]:
    try:
        return project_of(folder).settings.packs_in_use
    except Unreadable:  # the run reports it, once it has understood its options
        return DEFAULT_PACKS


def own_folders(folder: Path) -> list[Path]:
    """Those of the project's features, or else this one."""
    return sorted({path.parent for path in own_features(search_start(folder))}) or [folder]


def packs_in(paths: Iterable[Path]) -> tuple[str, ...]:
    return with_needs(name for folder in folders_in(paths) for name in _packs_of(folder))
