"""A repository of a moment in which merges are tried. It reads a clone's objects and writes none.

It has no config and no working tree, so no merge driver, filter or hook can run. Each method
takes many questions, and starts one process.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.git import agents_repos, config_file

_USAGE_ERROR = 129
_NO_CONFIG = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_ATTR_NOSYSTEM": "1",
}

Pair = tuple[str, str]


class GitTooOld(git.GitError):
    pass


class Merge(msgspec.Struct, frozen=True):
    tree: str
    conflicts: list[str]


class Bench(msgspec.Struct, frozen=True):
    git: git.Git

    def merges(self, pairs: Sequence[Pair]) -> dict[Pair, Merge]:
        if not pairs:
            return {}
        options = ("--write-tree", "--stdin", "--name-only", "--no-messages")
        finished = self.git.attempt("merge-tree", *options, stdin=_lines(pairs))
        if not finished.ok:
            kind = GitTooOld if finished.exit_code == _USAGE_ERROR else git.GitError
            raise kind(git.why_failed(finished))
        answers = (it.split("\0") for it in os.fsdecode(finished.stdout).split("\0\0")[:-1])
        merges = [Merge(tree, conflicts) for _, tree, *conflicts in answers]
        return dict(zip(pairs, merges, strict=True))

    def changes(self, pairs: Sequence[Pair]) -> dict[Pair, set[str]]:
        """The files in which each commit differs from an earlier one."""
        options = ("--stdin", "--always", "-r", "-z", "--raw", "--no-renames")
        fields = iter(self._fields("diff-tree", *options, stdin=_lines(pairs)) if pairs else ())
        found: list[set[str]] = []
        for field in fields:
            if field.startswith(":"):
                found[-1].add(next(fields))
            else:
                found.append(set())
        return dict(zip(pairs, found, strict=True))

    def differing(self, before: str, after: str, *options: str) -> list[str]:
        return self.git.fields("diff-tree", "-r", "-z", *options, before, after)

    def file(self, tree: str, path: str) -> bytes:
        """Empty if there is none."""
        return self.git.attempt("cat-file", "blob", f"{tree}:{path}").stdout

    def parents(self, *revisions: str) -> dict[str, list[str]]:
        listing = self.git.run("rev-list", "--parents", "--stdin", stdin=_lines([revisions], "\n"))
        return {commit: rest for commit, *rest in map(str.split, listing.splitlines())}

    def merge_base(self, one: str, other: str) -> str | None:
        return self.git.attempt("merge-base", one, other).stdout.decode().strip() or None

    def squashed(self, commit: str, base: str) -> str:
        """The same change as one new commit, which no branch has."""
        as_crew = self.git.with_variables(**git.AS_CREW)
        return as_crew.run("commit-tree", "-p", base, "-m", "Trial", f"{commit}^{{tree}}").strip()

    def marks(self, *revisions: str) -> dict[str, str]:
        """By commit, what a rebase or a pick keeps of it: its author, their time, its subject."""
        listed = self.git.fields("log", "-z", "--format=%H %ae %at %s", *revisions, "--")
        return dict(entry.split(" ", 1) for entry in listed)

    @contextmanager
    def attributes_of(self, commit: str) -> Iterator[bool]:
        """Says whether it has `merge=union`. A driver of any other name is not defined here."""
        text = self.file(commit, ".gitattributes")
        file = self.git.cwd / "info/attributes"
        file.write_bytes(text)
        try:
            yield b"merge=union" in text
        finally:
            file.unlink()

    def _fields(self, *arguments: str, stdin: bytes) -> list[str]:
        return self.git.run(*arguments, stdin=stdin).split("\0")[:-1]


@contextmanager
def beside(common: Path, any_commit: str) -> Iterator[Bench]:
    with agents_repos.scratch_folder() as folder:
        for name in ("objects", "refs", "info"):
            (folder / name).mkdir()
        (folder / "HEAD").write_text("ref: refs/heads/none\n")
        if (common / "shallow").exists():
            (folder / "shallow").symlink_to(common / "shallow")
        settings = {
            "core.repositoryformatversion": "1",
            "core.bare": "true",
            "core.attributesfile": os.devnull,
            "core.fsync": "none",
            "extensions.objectformat": "sha1" if len(any_commit) == 40 else "sha256",
        }
        config_file.write(folder, "config", settings.items())
        apart = git.Git(folder, {"GIT_DIR": str(folder), **_NO_CONFIG})
        yield Bench(apart.with_objects_of(common / "objects"))


def _lines(rows: Sequence[Sequence[str]], between: str = " ") -> bytes:
    return "".join(f"{between.join(row)}\n" for row in rows).encode()
