"""Puts what a survey found into the attic."""

import errno
import os
import stat
from collections.abc import Collection
from contextlib import ExitStack, suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import clock, files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import count
from groundcrew.git import agents_repos, private
from groundcrew.workspace import attic, repositories
from groundcrew.workspace.attic import Entry, SavedRepo
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.survey import Checkout, Survey

_FILES_NAMED = 3


def describe(found: Survey) -> str | None:
    """What exists nowhere else, as in `2 commits in alpha, 1 ignored file (alpha/.env)`."""
    parts = []
    for checkout in found.checkouts:
        if checkout.history.unique:
            parts.append(f"{count(checkout.history.unique, 'commit')} in {checkout.path}")
        if checkout.history_problem and checkout.admin:
            parts.append(f"the git folder of {checkout.path}")
        for submodule, _ in checkout.unpushed_submodules:
            parts.append(f"commits in {checkout.path}/{submodule.path}")
    parts += [f"the agent's own repository of {it.repo}" for it in found.repositories if it.keep]
    kinds = {
        "changed file": found.dirty or found.changed + found.deleted,
        "ignored file": found.ignored,
        "filtered file": found.filtered,
        "loose file": found.loose,
    }
    parts += [
        f"{count(len(paths), kind)} ({_some(paths)})" for kind, paths in kinds.items() if paths
    ]
    return git.readable(", ".join(parts)) or None


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:_FILES_NAMED]) + (", ..." if len(paths) > _FILES_NAMED else "")


def interrupted(workspace: Workspace) -> Entry | None:
    """The entry of a removal that did not get to its end."""
    earlier = attic.entries(workspace.slug)
    return next((e for e in earlier if (e.folder / attic.UNFINISHED_FILE).exists()), None)


def save(workspace: Workspace, found: Survey, record: bytes | None) -> Entry | None:
    """Everything is on disk when this returns. None if nothing needs saving."""
    entry, summary = interrupted(workspace), describe(found)
    if summary is None:
        return entry
    if entry:
        # A later attempt sees only what the first had not yet removed.
        return _fill(entry, workspace, found, record)
    entry = _open_entry(workspace, summary)
    try:
        return _fill(entry, workspace, found, record)
    except (CrewError, OSError):
        # Work may go on, and these copies must not be restored over it. But a folder that could
        # not be moved back is now only here.
        if all(os.path.lexists(workspace.directory / path) for path in found.whole_folders):
            with suppress(CrewError, OSError):
                attic.forget(entry)
        raise


def _fill(entry: Entry, workspace: Workspace, found: Survey, record: bytes | None) -> Entry:
    deleted = [*entry.deleted, *map(os.fsencode, found.deleted)]
    entry.deleted = list(dict.fromkeys(deleted))
    for checkout in found.checkouts:
        _note_repo(entry, checkout)
    kept = [repository for repository in found.repositories if repository.keep]
    entry.repositories = list(dict.fromkeys([*entry.repositories, *(it.repo for it in kept)]))
    root, target = workspace.directory, entry.folder / "files"
    paths = list(dict.fromkeys((*found.changed, *found.ignored, *found.filtered, *found.loose)))
    entry.size = max(entry.size, _size(root, paths) + sum(_size_of(it) for it in kept))
    # Written first, so that `forget` can find whatever a crash leaves of the rest.
    files.write_json(entry.folder / attic.ENTRY_FILE, entry)
    if record:
        files.write_atomically(entry.folder / attic.RECORD_FILE, record)
    for checkout in found.checkouts:
        _save_commits(entry, checkout)
        _save_extras(entry.folder / "extras", checkout)
    for repository in kept:
        repositories.save(repository, entry)
    movable = {path for path in found.whole_folders if _can_move(root / path, entry.folder)}
    for path in paths:
        if not _is_in(path, movable):
            _keep_earlier(root, path, entry)
            copy_file(root / path, target, path, may_link=True)
    _flush(entry.folder)
    _move_folders(root, sorted(movable), entry)
    return entry


def _size(root: Path, paths: list[str]) -> int:
    return sum(os.lstat(f"{root}/{path}").st_size for path in paths)


def _size_of(repository: repositories.Repository) -> int:
    """Without what it borrows."""
    folder = repository.home / private.REPOSITORY
    return _size(folder, untrusted.files_below(folder))


def _is_in(path: str, folders: Collection[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)


def _can_move(folder: Path, entry: Path) -> bool:
    return folder.lstat().st_dev == entry.stat().st_dev and os.access(folder, os.W_OK)


def _keep_earlier(root: Path, path: str, entry: Entry) -> None:
    """What a removal that was cut short saved there may be the only copy, if work has gone on."""
    import filecmp

    saved = entry.folder / "files" / path
    if not os.path.exists(saved) or untrusted.first_link(entry.folder / "files", path):
        return
    if not filecmp.cmp(saved, root / path):
        earlier = f"extras/earlier/{os.urandom(4).hex()}/{path}"
        untrusted.move(entry.folder, f"files/{path}", earlier)


def _move_folders(root: Path, folders: list[str], entry: Entry) -> None:
    """All of them or none. It comes last, since only this takes anything from the workspace."""
    target = entry.folder / "files"
    with ExitStack() as undoing:
        for path in folders:
            untrusted.refuse_links(root, path)
            _keep_earlier(root, path, entry)
            place = _cleared_way_to(target, path)
            untrusted.delete(place)
            try:
                os.rename(root / path, place)
                undoing.callback(os.rename, place, root / path)
            except OSError as error:
                if error.errno != errno.EXDEV:  # two mounts of one file system
                    raise
                for file in untrusted.files_below(root, path):
                    copy_file(root / file, target, file)
                _flush(place)
        undoing.pop_all()


def close(entry: Entry) -> None:
    (entry.folder / attic.UNFINISHED_FILE).unlink(missing_ok=True)


def copy_file(source: Path, root: Path, relative: str, *, may_link: bool = False) -> None:
    """A link stays a link. Whatever is in the way below `root` is replaced, never followed.

    `may_link` is for an original that is about to go: a hard link then takes no room and no time.
    """
    import shutil

    mode = os.lstat(source).st_mode
    if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
        return
    place = _cleared_way_to(root, relative)
    untrusted.delete(place)
    # Through a name that it has elsewhere, it could still be changed.
    if may_link and stat.S_ISREG(mode) and source.lstat().st_nlink == 1:
        with suppress(OSError):
            os.link(source, place)
    if not os.path.lexists(place):
        shutil.copyfile(source, place, follow_symlinks=False)
        if stat.S_ISREG(mode):
            os.chmod(place, mode & 0o700 | 0o600)
    if relative.endswith("/.git/HEAD"):
        # Git knows a repo by these folders, even when they are empty.
        for folder in ("objects", "refs"):
            with suppress(FileExistsError):
                (place.parent / folder).mkdir()


def _cleared_way_to(root: Path, relative: str) -> Path:
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    *parents, name = relative.split("/")
    for parent in parents:
        if not untrusted.is_folder(root, parent):
            untrusted.delete(root / parent)
            (root / parent).mkdir()
        root /= parent
    return root / name


def _flush(folder: Path) -> None:
    """The originals are about to go, so the copies must survive a power cut."""
    for path in (folder / name for name in untrusted.files_below(folder)):
        if not path.is_symlink():
            with path.open("rb") as file:
                os.fsync(file.fileno())


def _open_entry(workspace: Workspace, summary: str) -> Entry:
    now = clock.now()
    stamp = now.replace("-", "").replace(":", "")
    entry = Entry(1, workspace.task_id, workspace.slug, stamp, now, workspace.branch, summary)
    attic.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    files.write_atomically(entry.folder / attic.UNFINISHED_FILE, b"", durable=False)
    return entry


def _note_repo(entry: Entry, checkout: Checkout) -> None:
    history = checkout.history
    if not (checkout.admin or history.branch_tip):
        return
    saved = entry.repos.setdefault(checkout.repo, SavedRepo(str(checkout.clone.cwd)))
    earlier = filter(None, (saved.branch_tip, saved.head))
    tips = dict.fromkeys([*saved.other_tips, *earlier, *history.tips])
    if checkout.path == checkout.repo:
        saved.branch_tip = history.branch_tip or saved.branch_tip
        if checkout.admin:
            saved.head = None if history.head == history.branch_tip else history.head
    saved.other_tips = [tip for tip in tips if tip not in (saved.branch_tip, saved.head)]


def _save_commits(entry: Entry, checkout: Checkout) -> None:
    history = checkout.history
    # A tip that is also on a remote gets a ref too: the saved files make sense only on top of it.
    tips = {tip for tip in (history.branch_tip, history.head, *history.tips) if tip}
    _make_refs(checkout.clone, checkout.common, entry.refs, tips)


def _make_refs(repo: git.Git, folder: Path, prefix: str, tips: Collection[str]) -> None:
    refs = {f"{prefix}/{tip[:12]}": tip for tip in tips}
    for ref in refs:
        agents_repos.refuse_linked_ref(folder, ref)
    durable = repo.with_settings("core.fsync=reference")
    durable.update_refs(f"update {ref} {tip}" for ref, tip in refs.items())


def _save_staged(repo: git.Git, blobs: dict[str, str], target: Path) -> None:
    for path, blob in blobs.items():
        files.write_atomically(target / path, os.fsencode(repo.run("cat-file", "blob", blob)))


def _save_extras(extras: Path, checkout: Checkout) -> None:
    staged = extras / "staged" / checkout.path
    holders = checkout.private.object_folders if checkout.private else []
    _save_staged(checkout.clone.with_objects_of(*holders), checkout.dirt.staged, staged)
    for repo in (repo for repo in checkout.dirt.nested if repo.staged):
        with agents_repos.in_nested_repo(checkout.common, repo.folder, repo.folder) as submodule:
            _save_staged(submodule, repo.staged, staged / repo.path)
    for repo, tips in checkout.unpushed_submodules:
        bundle = extras / "submodules" / checkout.path / f"{repo.path}.bundle"
        bundle.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with agents_repos.in_nested_repo(checkout.common, repo.folder, repo.folder) as submodule:
            # A bundle takes only what has a name.
            _make_refs(submodule, repo.folder, "refs/heads/groundcrew-attic", tips)
            submodule.run("bundle", "create", "--quiet", bundle, "--all")
    if checkout.admin and (checkout.history_problem or checkout.file_problem):
        for path in untrusted.files_below(checkout.admin):
            copy_file(checkout.admin / path, extras, f"git/{checkout.path}/{path}")
