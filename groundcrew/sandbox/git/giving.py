"""What a private repository gets from the clone, and gets again at each launch.

Whatever the agent has changed since it was given stays as the agent left it.
"""

import os
from collections import defaultdict
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.recent import Recent
from groundcrew.git import logins, snapshot
from groundcrew.git import private as stored
from groundcrew.git.hooks import folder_elsewhere
from groundcrew.git.private import Given, PrivateRepo
from groundcrew.sandbox.git import hooks, sides
from groundcrew.sandbox.git.sides import AgentsGit, Position
from groundcrew.sandbox.remotes.own import ways_to_folders

_REFS = ("refs/heads", "refs/remotes", "refs/tags", "refs/notes", "refs/replace")
# These say how the clone lies on its disk.
_CLONES_OWN = (
    *("core.bare", "core.worktree", "lfs.storage"),
    *("extensions.refstorage", "extensions.worktreeconfig", "extensions.relativeworktrees"),
)
_INCLUDES = ("include.", "includeif.")

_clone_settings: Recent[list[tuple[str, str]]] = Recent(seconds=5)


def users_refs(private: PrivateRepo) -> Position:
    """Without the branches of other tasks."""
    position = sides.users_position(sides.users_git(private), *_REFS)
    tasks = private.branch.rpartition("/")[0] + "/"
    for ref in [ref for ref in position.refs if ref.startswith(tasks)]:
        if ref not in (private.branch, position.on):
            del position.refs[ref]
            position.symbolic.pop(ref, None)
    return position


def plain_refs(position: Position) -> dict[str, str]:
    others = {"HEAD", *position.symbolic}
    return {ref: commit for ref, commit in position.refs.items() if ref not in others}


def settings(private: PrivateRepo) -> list[tuple[str, str]]:
    """The clone's own config with the files that it includes, and then the worktree's."""
    clone = git.in_clone(private.common, private.common)
    found = _clone_settings.get(private.common, lambda: clone.config("--local", "--includes"))
    if untrusted.read(private.admin / "config.worktree"):
        found = found + clone.config("--file", private.admin / "config.worktree")
    crews = dict(ways_to_folders(private))
    if git.clone_config(private.common).get("push.followtags"):
        crews["push.followtags"] = "false"  # a tag would have the whole push refused
    if folder := folder_elsewhere(private.common, private.clone):
        crews["core.hookspath"] = str(folder)
    left_out = (*_CLONES_OWN, *crews)
    kept = [(k, v) for k, v in found if k not in left_out and not k.startswith(_INCLUDES)]
    return [*logins.left_out(kept), *crews.items()]


def shallow_commits(folder: Path) -> list[str]:
    return (untrusted.read(folder / "shallow") or b"").decode(errors="replace").split()


def copy_missing_files(private: PrivateRepo, folder: Path) -> None:
    """The clone's hooks, its rules for ignoring files and for attributes, and git-crypt's keys."""
    hooks.copy_missing(private, folder)
    common = private.common
    keys = (f"git-crypt/keys/{name}" for name in files.names_in(common / "git-crypt/keys"))
    for path in ("info/exclude", "info/attributes", *keys):
        is_free = not (os.path.lexists(folder / path) or untrusted.first_link(folder, path))
        if is_free and (common / path).is_file():
            mode = (common / path).stat().st_mode & 0o777
            untrusted.write(folder, path, (common / path).read_bytes(), mode=mode)


def borrow(private: PrivateRepo) -> None:
    """Tells it where the snapshot is. No sandbox may be running, since each shows it there."""
    given, borrowed = private.given(), private.borrowed
    if not borrowed.is_dir():
        snapshot.extend(borrowed, private.common)
    line, alternates = os.fsencode(f"{borrowed}/objects\n"), "objects/info/alternates"
    if line not in (untrusted.read(private.folder / alternates) or b""):
        untrusted.write(private.folder, alternates, line, mode=0o666)
    if given.borrowed_at != str(borrowed):
        given.borrowed_at = str(borrowed)
        stored.write(private.home / stored.GIVEN, given)


def lend_objects(private: PrivateRepo) -> None:
    """Lets it read every commit that the clone has now."""
    snapshot.extend(private.borrowed, private.common)
    given, shallow = private.given(), shallow_commits(private.common)
    if new := set(shallow).difference(given.shallow):
        ends = "".join(f"{end}\n" for end in sorted(new.union(shallow_commits(private.folder))))
        untrusted.write(private.folder, "shallow", ends.encode(), mode=0o666)
        given.shallow = shallow
        stored.write(private.home / stored.GIVEN, given)


def refresh(private: PrivateRepo) -> None:
    refs, config = plain_refs(users_refs(private)), settings(private)
    copy_missing_files(private, private.folder)
    earlier = private.given()
    if (refs, config) != (earlier.refs, earlier.settings):
        lend_objects(private)
        agents, given = AgentsGit(private), private.given()
        _refresh_refs(private, agents, given, refs)
        _refresh_settings(agents, given, config)
        given.refs, given.settings = refs, config
        stored.write(private.home / stored.GIVEN, given)


def _refresh_refs(
    private: PrivateRepo, agents: AgentsGit, given: Given, refs: dict[str, str]
) -> None:
    inner = agents.position()
    changed = {ref for ref in (*refs, *given.refs) if refs.get(ref) != given.refs.get(ref)}
    untouched = {ref for ref in changed if inner.refs.get(ref) == given.refs.get(ref)}
    due = sorted(untouched - {private.branch, inner.on})
    gone = [ref for ref in due if ref not in refs]
    agents.git.update_refs(f"delete {ref} {inner.refs[ref]}" for ref in gone)
    # Git cannot have both fix and fix/login.
    staying = set(inner.refs).difference(gone)
    folders = {folder for ref in staying for folder in _folders_of(ref)}
    free = (r for r in due if r in refs and r not in folders and staying.isdisjoint(_folders_of(r)))
    updates = (f"update {ref} {refs[ref]} {inner.refs.get(ref, '')}" for ref in free)
    agents.git.update_refs(updates, "-m", "crew: as in the user's clone")


def _folders_of(ref: str) -> list[str]:
    return [ref[:end] for end, letter in enumerate(ref) if letter == "/"]


def _refresh_settings(agents: AgentsGit, given: Given, config: list[tuple[str, str]]) -> None:
    old, new = _by_key(given.settings), _by_key(config)
    changed = [key for key in old | new if old[key] != new[key]]
    own = _by_key(agents.git.config("--local") if changed else [])
    for key in (key for key in changed if own[key] == old[key]):
        if own[key]:
            agents.git.run("config", "--unset-all", "--", key)
        for value in new[key]:
            agents.git.run("config", "--add", "--", key, value)


def _by_key(config: list[tuple[str, str]]) -> defaultdict[str, list[str]]:
    values = defaultdict(list)
    for key, value in config:
        values[key].append(value)
    return values
