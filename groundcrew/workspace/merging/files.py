"""Takes a clean checkout's files and index from one commit to another. The caller moves the ref.

Doing it twice is harmless, which is how a move that was cut short is finished.
"""

import os
from pathlib import Path

from groundcrew import git
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import some_of
from groundcrew.git import agents_repos, config_file, layout
from groundcrew.workspace import filtered
from groundcrew.workspace.model import FilterSandbox

_SECONDS = 600
_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", "-uno", "--ignore-submodules=dirty")


class Files:
    def __init__(
        self, common: Path, admin: Path, folder: Path, sandbox: FilterSandbox | None
    ) -> None:
        self._common, self._admin, self._folder, self._sandbox = common, admin, folder, sandbox
        with_filters = agents_repos.in_new_worktree(common, admin, folder)
        self._git = agents_repos.without_filters(with_filters, common)

    def require_movable(self, old: str | None, new: str) -> list[str]:
        """Writes nothing. Gives the files that git takes for changed, and that hold no change."""
        if layout.is_under_way(self._admin):
            raise CrewError(f"a rebase or a merge is under way in {self._folder}. Finish it.")
        old = old or self._empty_tree()
        staged, unstaged = self._changes()
        if staged and self._git.attempt("diff-index", "--cached", "--quiet", new, "--").ok:
            staged = []  # crew's own, from a move that was cut short
        untracked, folders = in_the_way(self._git, old, new), [self._common, self._admin]
        harmless = filtered.unchanged(self._git, unstaged, folders, self._sandbox)
        harmless += self._written_already({*unstaged, *untracked}, old, new)
        if dirty := sorted({*staged, *unstaged.keys() - set(harmless)}):
            raise CrewError(
                f"{self._folder} is dirty: {_named(dirty)}. Commit or stash those changes."
            )
        if blocking := sorted(set(untracked).difference(harmless)):
            raise CrewError(
                f"{self._folder} has untracked or ignored files that would be overwritten: "
                f"{_named(blocking)}. Move them away."
            )
        return harmless

    def move(self, old: str | None, new: str) -> None:
        harmless = self.require_movable(old, new)
        old, changed = old or self._empty_tree(), []
        if harmless or agents_repos.untrusted_filters(self._common):
            changed = self._git.fields("diff-tree", "-r", "-z", "--name-only", old, new)
        self._read(old, new, "-m" if set(harmless).isdisjoint(changed) else "--reset")
        filtered.smudge(self._git, self._common, self._sandbox, only=set(changed))

    def put_back(self, left_at: str, commit: str | None) -> None:
        """After a `move` whose ref could not follow. It overwrites no change."""
        self._read(left_at, commit or self._empty_tree(), "-m")

    def _read(self, old: str, new: str, mode: str) -> None:
        self._git.attempt("update-index", "-q", "--ignore-submodules", "--refresh")
        command = ("read-tree", mode, "-u", "--no-recurse-submodules", old, new)
        finished = self._git.attempt(*command, timeout=_SECONDS)
        if not finished.ok:
            raise CrewError(
                f"cannot update the files in {self._folder}: {git.why_failed(finished)}"
            )

    def _written_already(self, paths: set[str], old: str, new: str) -> list[str]:
        """Those that are just as they are to be, as when Ctrl-C stopped git half way."""
        raw = self._git.fields("diff-tree", "-r", "-z", old, new) if paths else []
        changes = zip(raw[1::2], (change.split() for change in raw[::2]), strict=True)
        wanted = {path: change for path, change in changes if path in paths}
        gone = [path for path in wanted if not os.path.lexists(self._folder / path)]
        files = [path for path in wanted if (self._folder / path).is_file()]
        listed = os.fsencode("".join(f"{config_file.quoted(path)}\n" for path in files))
        blobs = self._git.run("hash-object", "--stdin-paths", stdin=listed).split() if files else []
        same = [path for path, blob in zip(files, blobs, strict=True) if blob == wanted[path][3]]
        return same + [path for path in gone if wanted[path][4] == "D"]

    def _changes(self) -> tuple[list[str], dict[str, str]]:
        """What is staged, and the blob that the index has for each file that is not."""
        staged, unstaged = [], {}
        for entry in self._git.fields(*_STATUS):
            if entry.startswith("u "):
                staged.append(entry.split(" ", 10)[10])
            elif entry.startswith("1 "):
                _, state, kind, *_, blob, path = entry.split(" ", 8)
                if state[0] != ".":
                    staged.append(path)
                # A submodule's checkout is not moved, so it lags after a merge, as after git's.
                if state[1] != "." and kind[0] != "S":
                    unstaged[path] = blob
        return staged, unstaged

    def _empty_tree(self) -> str:
        return self._git.run("hash-object", "-t", "tree", os.devnull).strip()


def in_the_way(checkout: git.Git, old: str, new: str) -> list[str]:
    """Git itself overwrites an ignored file, such as a `.env`, without a word."""
    added = checkout.fields("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", old, new)
    taken = {place for path in added if (place := _occupant(checkout.cwd, path))}
    if not taken:
        return []
    literal = checkout.with_variables(GIT_LITERAL_PATHSPECS="1")
    return literal.fields("ls-files", "-z", "--others", "--", *sorted(taken))


def _occupant(root: Path, path: str) -> str | None:
    """What is at the path, or is no folder where the path needs one."""
    place = path
    while place and not os.path.lexists(root / place):
        place = os.path.dirname(place)
    is_folder = os.path.isdir(root / place) and not os.path.islink(root / place)
    return place if place == path or not (is_folder or place == "") else None


def _named(paths: list[str]) -> str:
    return git.readable(some_of(paths, 20))
