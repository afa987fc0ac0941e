"""Makes a worktree's private repository, as a copy of how the worktree and its clone stand."""

import os
import time
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.parallel import Job
from groundcrew.foundation.text import without_logins
from groundcrew.git import config_file, layout, logins, snapshot
from groundcrew.git import private as stored
from groundcrew.git.private import Agreed, Given, PrivateRepo
from groundcrew.sandbox.git import giving, shared
from groundcrew.sandbox.git.sides import Position


def make(private: PrivateRepo, settings: GitSettings) -> None:
    """It is there whole or not at all. Until then no agent can reach it, so git runs unconfined."""
    draft = private.home.with_name(private.home.name + files.DRAFT_SUFFIX)
    untrusted.delete(draft)
    draft.mkdir(parents=True)
    folder, users_stamp = draft / stored.REPOSITORY, private.users_stamp()
    listing = Job(lambda: giving.users_refs(private))
    config = giving.settings(private)
    branch = private.branch.removeprefix("refs/heads/")
    git.init(folder, dict(config).get("extensions.objectformat"), branch)
    outer = listing.result()
    given = Given(int(time.time()), giving.plain_refs(outer), config)
    given.shallow = giving.shallow_commits(private.common)

    config_file.write(folder, "config", [*given.settings, ("core.bare", "false")])
    is_near = snapshot.can_link(private.common, draft)
    snapshot.extend(
        draft / stored.BORROWED if is_near else private.borrowed_in_clone, private.common
    )
    _write_refs(private, folder, outer, given)
    _copy_files(private, folder, given)

    tracking = private.tracking(settings.remote)
    agreed = Agreed(private.repo, outer.head, outer.on, outer.on, users_stamp=users_stamp)
    agreed.branch, agreed.pushed = outer.refs.get(private.branch), outer.refs.get(tracking)
    if os.path.lexists(private.admin / shared.RELEASED_STAND_IN):
        from groundcrew.sandbox.git import released

        released.copy_into(private, folder)
        _leave_out_logins(folder)
        agreed.branch = None  # the user may have moved it too
        given.made_at = 0  # its tags are older than this repository
    else:
        given.submodules = copy_submodules(private, folder)
        agreed.agents_stamp = private.agents_stamp(settings.remote, folder)
    stored.write(draft / stored.AGREED, agreed)
    stored.write(draft / stored.GIVEN, given)
    untrusted.delete(private.home)
    draft.rename(private.home)


def copy_submodules(private: PrivateRepo, folder: Path) -> dict[str, str]:
    """Gives the path of each. They are copied, not linked, since the agent may write them."""
    names, paths = layout.module_names(private.admin), {}
    if names and not os.path.lexists(folder / "modules"):
        import shutil

        shutil.copytree(private.admin / "modules", folder / "modules", symlinks=True)
        _leave_out_logins(folder)
        for module in (folder / "modules" / name for name in names):
            if (module / "reftable").is_dir():
                _drop_reflog_entries_with_logins(module)
    for name in names:
        settings = git.Git(Path("/"), {}).config("--file", private.admin / f"modules/{name}/config")
        checkout = Path(dict(settings).get("core.worktree", "/"))
        if checkout.is_relative_to(private.worktree) and ".." not in checkout.parts:
            paths[name] = str(checkout.relative_to(private.worktree))
    return paths


def _leave_out_logins(folder: Path) -> None:
    """From submodules that have just been copied. Git notes a URL in a reflog as it was typed."""
    for module in (f"modules/{name}" for name in layout.module_names(folder)):
        for config in (f"{module}/config", f"{module}/config.worktree"):
            if (folder / config).is_file():
                settings = git.Git(Path("/"), {}).config("--file", folder / config)
                config_file.write(folder, config, logins.left_out(settings))
        has_logs = untrusted.is_folder(folder, f"{module}/logs")
        logs = untrusted.files_below(folder, f"{module}/logs") if has_logs else []
        for path in (*logs, f"{module}/FETCH_HEAD"):
            text = os.fsdecode(untrusted.read(folder / path, limit=1 << 30) or b"")
            if (plain := without_logins(text)) != text:
                untrusted.write(folder, path, os.fsencode(plain), mode=0o666)


def _drop_reflog_entries_with_logins(module: Path) -> None:
    """Only git can edit a reftable, and what it deletes there stays on disk until it packs."""
    copy = git.Git(module, {"GIT_DIR": str(module), "GIT_WORK_TREE": str(module)})
    listing = ("log", "--walk-reflogs", "--all", "--no-show-signature", "--format=%gD %gs", "-z")
    entries = [entry for entry in copy.fields(*listing) if without_logins(entry) != entry]
    if entries:  # the oldest goes first, since that renumbers no other
        copy.run("reflog", "delete", *(entry.split()[0] for entry in reversed(entries)))
        copy.run("pack-refs", "--all")


def _write_refs(private: PrivateRepo, folder: Path, outer: Position, given: Given) -> None:
    # `git update-ref` makes a file for each, which takes half a second for 5,000 of them.
    packed = "".join(f"{commit} {ref}\n" for ref, commit in given.refs.items())
    (folder / "packed-refs").write_bytes(os.fsencode(packed))
    fresh = git.Git(folder, {"GIT_DIR": str(folder), **git.AS_CREW}, common=private.common)
    fresh = fresh.with_objects_of(private.common / "objects")
    for ref, target in outer.symbolic.items():
        if (ref, target) != ("HEAD", private.branch):
            fresh.run("symbolic-ref", ref, target)
    if outer.head and not outer.on:
        fresh.update_refs([f"update HEAD {outer.head}"])


def _copy_files(private: PrivateRepo, folder: Path, given: Given) -> None:
    for name in layout.index_files(private.admin):
        # Git trusts the times in an index only as far as the time of the index itself.
        written = os.lstat(private.admin / name).st_mtime_ns
        (folder / name).write_bytes(untrusted.read(private.admin / name, limit=1 << 31) or b"")
        os.utime(folder / name, ns=(written, written))
    if given.shallow:
        (folder / "shallow").write_text("".join(f"{commit}\n" for commit in given.shallow))
    if patterns := untrusted.read(private.admin / "info/sparse-checkout"):
        untrusted.write(folder, "info/sparse-checkout", patterns, mode=0o666)
    giving.copy_missing_files(private, folder)
