"""What removal saved: commits under refs in each clone, and the rest as plain, private files.

STATE/attic/<slug>/<stamp>/
    entry.json      what is here, and what the workspace was like
    record.json     the run's record
    files/          laid out as the workspace was
    extras/         what has no place in a worktree: staged or earlier versions, submodules' bundles
    repositories/   the private repositories that held something, each as <repo>.git
    unfinished      present until the removal is over; the next attempt adds to this entry
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import files, places, untrusted
from groundcrew.git import agents_repos, layout

REFS = "refs/groundcrew/attic"
ENTRY_FILE = "entry.json"
RECORD_FILE = "record.json"
UNFINISHED_FILE = "unfinished"
LARGE_BYTES = 1_000_000_000


class SavedRepo(msgspec.Struct, rename="camel", omit_defaults=True):
    clone: str
    branch_tip: str | None = None
    # Where the worktree was, if not on the task's branch.
    head: str | None = None
    # Commits that neither of those leads to, such as the ones that a rebase replaced.
    other_tips: list[str] = []


class Entry(msgspec.Struct, rename="camel"):
    version: int
    task_id: str
    slug: str
    stamp: str
    saved_at: str
    branch: str
    summary: str = ""
    repos: dict[str, SavedRepo] = {}
    # Tracked files that had been deleted. As bytes, since a file's name need not be text.
    deleted: list[bytes] = []
    # The repos whose private repositories are here.
    repositories: list[str] = []
    # In bytes, noted so that status need not walk the attic. Entries of 0.1.0 have none.
    size: int = 0

    @property
    def folder(self) -> Path:
        return home() / self.slug / self.stamp

    @property
    def refs(self) -> str:
        return f"{REFS}/{self.slug}/{self.stamp}"


def home() -> Path:
    return places.state_home() / "attic"


def entries(slug: str | None = None) -> list[Entry]:
    """Oldest first."""
    found = []
    for name in [slug] if slug else files.names_in(home()):
        folder = home() / name
        found += [
            files.read_json(f"{folder}/{s}/{ENTRY_FILE}", Entry) for s in files.names_in(folder)
        ]
    return sorted((entry for entry in found if entry), key=lambda entry: entry.saved_at)


def size_if_large() -> int | None:
    size = sum(entry.size for entry in entries())
    return size if size >= LARGE_BYTES else None


def forget(entry: Entry) -> None:
    """The entry's own file goes last, so that a crash leaves nothing that is not listed."""
    for saved in entry.repos.values():
        if common := layout.common_folder(Path(saved.clone)):
            agents_repos.refuse_linked_ref(common, entry.refs)
            clone = git.in_clone(common, Path(saved.clone))
            with git.clone_lock(common):
                clone.delete_refs(entry.refs)
    for name in sorted(files.names_in(entry.folder), key=lambda name: name == ENTRY_FILE):
        untrusted.delete(entry.folder / name)
    untrusted.delete(entry.folder)
    with suppress(OSError):
        entry.folder.parent.rmdir()
