"""Aims git at what an agent has had its hands on.

Git is always told its folders, so it never reads a worktree's `.git` file, and it reads no config
but the user's own and the clone's.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from groundcrew.foundation import places, untrusted
from groundcrew.git import Git, clone_config, config_file, layout
from groundcrew.git.private import PrivateRepo

GIT_CRYPT = "git-crypt"

# Filters that are known not to run anything from the worktree that they work in.
_TRUSTED_FILTER = re.compile(r"\"?(/\S*/)?git-(lfs|crypt)\"? [\w %-]+")
_CONTENTS = ("objects", "refs", "packed-refs", "reftable", "shallow", "info", "logs", "worktrees")
_FORMATS = {("extensions.objectformat", "sha256"), ("extensions.refstorage", "reftable")}


def in_new_worktree(common: Path, admin: Path, worktree: Path) -> Git:
    """With all of the user's filters: only for files that no agent has had a hand in."""
    folders = {"GIT_COMMON_DIR": common, "GIT_DIR": admin, "GIT_WORK_TREE": worktree}
    return Git(worktree, {name: str(path) for name, path in folders.items()}, common=common)


def lend_keys(common: Path, folder: Path) -> None:
    """git-crypt looks for them only in the worktree's own git folder."""
    if os.path.isdir(common / GIT_CRYPT) and not os.path.lexists(folder / GIT_CRYPT):
        (folder / GIT_CRYPT).symlink_to(os.path.relpath(common / GIT_CRYPT, folder.resolve()))


def untrusted_filters(common: Path) -> list[str]:
    """`.gitattributes` picks the filters, and one like `./scripts/clean` is the agent's code."""
    return [
        key
        for key, command in clone_config(common).items()
        if key.startswith("filter.") and key.endswith((".clean", ".smudge", ".process"))
        if not _TRUSTED_FILTER.fullmatch(command)
    ]


def without_filters(git: Git, common: Path) -> Git:
    drivers = {key.rpartition(".")[0] for key in untrusted_filters(common)}
    keys = ("clean=", "smudge=", "process=", "required=false")
    return git.with_settings(*(f"{name}.{key}" for name in drivers for key in keys))


@contextmanager
def in_worktree(
    common: Path, admin: Path, worktree: Path, private: PrivateRepo | None = None
) -> Iterator[Git]:
    """For looking at a worktree that an agent has had.

    Only the index of a `private` repository knows what the agent has staged, or left out of a
    sparse checkout. The files are still compared with the commit that the clone has.
    """
    git = without_filters(in_new_worktree(common, admin, worktree), common)
    is_in_step = private is not None and private.is_in_step(git)
    if not is_in_step and "extensions.worktreeconfig" not in clone_config(common):
        yield git
        return
    indexed = private.folder if private and is_in_step else admin
    with _without_config(admin, indexed) as stand_in:
        (stand_in / "commondir").write_bytes(os.fsencode(common))
        lend_keys(common, stand_in)
        git = git.with_variables(GIT_DIR=str(stand_in))
        if private and is_in_step:
            git = git.with_objects_of(*private.object_folders)
            git = _with_excludes_of(private, git, stand_in)
        yield git


def _with_excludes_of(private: PrivateRepo, git: Git, stand_in: Path) -> Git:
    """What the agent or a hook added to `info/exclude` counts, as it would in a plain worktree."""
    rules = untrusted.read(private.folder / "info/exclude")
    if not rules or rules == untrusted.read(private.common / "info/exclude"):
        return git
    users = users_file(clone_config(private.common), "core.excludesfile", "ignore")
    (stand_in / "exclude").write_bytes(((users and untrusted.read(users)) or b"") + b"\n" + rules)
    return git.with_settings(f"core.excludesFile={stand_in / 'exclude'}")


def users_file(config: Mapping[str, str], key: str, usual_name: str) -> Path | None:
    """The one that `key` names, or else the one that git looks for by itself, if it is there."""
    chosen = config.get(key)
    file = Path(chosen).expanduser() if chosen else places.config_home().parent / "git" / usual_name
    return file.resolve() if os.path.isfile(file) else None


@contextmanager
def in_nested_repo(common: Path | None, folder: Path, checkout: Path) -> Iterator[Git]:
    """For looking at a submodule, or any other repo whose whole git `folder` is an agent's."""
    with _without_config(folder, folder) as stand_in:
        config_file.write(stand_in, "config", formats_of(folder))
        variables = {"GIT_DIR": str(stand_in), "GIT_WORK_TREE": str(checkout)}
        git = Git(checkout, variables, common=common)
        yield without_filters(git, common) if common else git


def formats_of(folder: Path) -> list[tuple[str, str]]:
    """The settings without which git cannot read a repo, and which run nothing."""
    may_have_some = b"extensions" in (untrusted.read(folder / "config") or b"").lower()
    settings = Git(Path("/"), {}).config("--file", folder / "config") if may_have_some else []
    return [("core.repositoryformatversion", "1"), *sorted(_FORMATS.intersection(settings))]


@contextmanager
def _without_config(folder: Path, indexed: Path) -> Iterator[Path]:
    """A git folder that links to another's contents, but not to its settings."""
    with scratch_folder() as stand_in:
        (stand_in / "HEAD").write_bytes(untrusted.read(folder / "HEAD") or b"")
        for name in set(_CONTENTS).intersection(os.listdir(folder)):
            (stand_in / name).symlink_to(folder / name)
        for name in layout.index_files(indexed):
            (stand_in / name).symlink_to(indexed / name)
        yield stand_in


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the state folder, since no confined agent can see that."""
    folder = places.state_home() / "scratch" / os.urandom(6).hex()
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        untrusted.delete(folder)


def refuse_linked_ref(common: Path, ref: str) -> None:
    """Git would follow a link that an agent left among the refs or their logs, and write there."""
    untrusted.refuse_links(common, ref)
    untrusted.refuse_links(common, f"logs/{ref}")
