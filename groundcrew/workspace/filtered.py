"""Files under a filter that crew's own git does not run, and which it therefore takes for changed.

The filter may be a script that an agent has edited, so it only ever runs confined. A file that
cannot be shown to be unchanged stays changed.
"""

import os
import re
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.git import agents_repos, config_file
from groundcrew.workspace.model import FilterSandbox

_FILTER_SECONDS = 30
_CONVERSION = ("filter.", "core.autocrlf", "core.eol")
# An entry of `ls-files --debug -z`.
_TIMES = re.compile(
    r"([^\0]*)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t.*\n"
)
_NANOSECONDS = 10**9


def among(worktree: git.Git, paths: Iterable[str]) -> list[str]:
    """Those that have such a filter. It starts no process in a clone that has none."""
    keys = agents_repos.untrusted_filters(worktree.common) if worktree.common else []
    drivers = {key.removeprefix("filter.").rpartition(".")[0] for key in keys}
    if not (drivers and (asked := git.joined(list(paths)))):
        return []
    answer = worktree.run("check-attr", "-z", "--stdin", "filter", stdin=asked).split("\0")
    return [path for path, name in zip(answer[::3], answer[2::3], strict=False) if name in drivers]


def unchanged(
    worktree: git.Git, blobs: dict[str, str], folders: Sequence[Path], sandbox: FilterSandbox | None
) -> list[str]:
    """Of files that look changed, those that still stand for the `blobs` in the index."""
    suspects = among(worktree, blobs)
    if not suspects:
        return []
    cleared = _untouched(worktree, set(suspects))
    if sandbox and (rest := [path for path in suspects if path not in cleared]):
        with suppress(CrewError):
            hashes = _cleaned(_confined(worktree, folders, sandbox), rest)
            cleared.update(p for p, blob in zip(rest, hashes, strict=False) if blob == blobs[p])
    return sorted(cleared)


def smudge(
    worktree: git.Git,
    common: Path,
    sandbox: FilterSandbox | None,
    only: Container[str] | None = None,
) -> None:
    """For the files of an agent's commit, written without filters, that nobody has had yet."""
    if not (sandbox and agents_repos.untrusted_filters(common)):
        return
    listed = (entry.partition("\t") for entry in worktree.fields("ls-files", "-z", "--stage"))
    entries = {path: facts for facts, _, path in listed if facts.startswith("100")}
    written = (path for path in entries if only is None or path in only)
    paths = [path for path in among(worktree, written) if os.path.isfile(worktree.cwd / path)]
    try:
        confined = _confined(worktree, [common], sandbox)
    except CrewError:
        return  # with no sandbox to be had, they stay as git stores them

    def write(path: str) -> None:
        mode, blob, _ = entries[path].split()
        file = confined.attempt(
            "cat-file", "--filters", f"--path={path}", blob, timeout=_FILTER_SECONDS
        )
        if file.ok:
            permissions = 0o777 if mode == "100755" else 0o666
            untrusted.write(worktree.cwd, path, file.stdout, mode=permissions)

    map_parallel(write, paths)
    # Entered afresh, since git takes a file of another size for changed without reading it.
    afresh = git.joined([f"{entries[path]}\t{path}" for path in paths])
    worktree.run("update-index", "-z", "--index-info", stdin=afresh)


def vouch_for_checkout(admin: Path) -> None:
    """Nobody else has had the files, so even those of the index's own clock tick are as it says."""
    status = os.stat(admin / "index")
    os.utime(admin / "index", ns=(status.st_atime_ns, status.st_mtime_ns + 1))


def _untouched(worktree: git.Git, paths: set[str]) -> set[str]:
    """Git doubts a file that is from the same second as the index. Finer times can settle that."""
    usual = Path(worktree.variables["GIT_DIR"], "index")
    written = os.stat(worktree.variables.get("GIT_INDEX_FILE", usual)).st_mtime_ns
    found = set()
    for path, *numbers in _TIMES.findall(worktree.run("ls-files", "--debug", "-z")):
        if path in paths:
            ctime, ctime_part, mtime, mtime_part, size = map(int, numbers)
            noted = (ctime * _NANOSECONDS + ctime_part, mtime * _NANOSECONDS + mtime_part, size)
            now = os.lstat(worktree.cwd / path)
            if noted == (now.st_ctime_ns, now.st_mtime_ns, now.st_size) and noted[0] < written:
                found.add(path)
    return found


def _cleaned(confined: git.Git, paths: list[str]) -> list[str]:
    """The blob that `git add` would make of each, for as many as git gets through."""
    listed = os.fsencode("".join(f"{config_file.quoted(path)}\n" for path in paths))
    hashed = confined.attempt("hash-object", "--stdin-paths", stdin=listed, timeout=_FILTER_SECONDS)
    return os.fsdecode(hashed.stdout).split()


def _confined(worktree: git.Git, folders: Sequence[Path], sandbox: FilterSandbox) -> git.Git:
    """With the filters on again. The user's own config is out of its sight, so they are passed."""
    config = git.clone_config(worktree.common) if worktree.common else {}
    settings = {key: value for key, value in config.items() if key.startswith(_CONVERSION)}
    # One file that a filter fails on is then taken as it is, and does not stop the rest.
    settings |= {key: "false" for key in settings if key.endswith(".required")}
    readable = [*folders, Path(worktree.variables["GIT_DIR"])]
    if attributes := agents_repos.users_file(config, "core.attributesfile", "attributes"):
        settings["core.attributesfile"] = str(attributes)
        readable.append(attributes)
    return msgspec.structs.replace(
        worktree.with_variables(PATH=os.environ.get("PATH", os.defpath)),
        settings=tuple(f"{key}={value}" for key, value in settings.items()),
        sandbox=sandbox(worktree.cwd, readable, list(settings.values())),
    )
