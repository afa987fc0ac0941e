"""Asks a clone's remote where its default branch and the branches of tasks are."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.git import layout
from groundcrew.workspace import start_point
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.standing import memory


def ask(base: Path, repo: str, settings: GitSettings, branches: Collection[str]) -> None:
    """One request, and a fetch if the default branch has moved. Raises CrewError.

    The clone's notes of the tasks' branches stay, since `git push --force-with-lease` trusts them.
    """
    common, remote = layout.common_folder(base / repo), settings.remote
    if common is None or f"remote.{remote}.url" not in git.clone_config(common):
        return
    clone = git.in_clone(common, base / repo)
    before = start_point.branches(clone, settings, branches)
    timeout = settings.fetch_timeout_milliseconds / 1000
    listing = clone.attempt("ls-remote", "--heads", remote, timeout=timeout)
    if not listing.ok:
        raise git.GitError(git.why_failed(listing))
    rows = re.findall(r"(\w+)\trefs/heads/(.+)", os.fsdecode(listing.stdout))
    theirs = {branch: commit for commit, branch in rows}

    def tracked(refs: start_point.Branches, branch: str | None) -> str | None:
        return refs.commits.get(start_point.tracking_ref(settings, branch)) if branch else None

    if theirs.get(before.default or "") != tracked(before, before.default):
        Clones(settings, base).start_point(repo)
    else:
        memory.note_fetch(common, remote)
    heard = memory.Heard(
        branches={branch: theirs[branch] for branch in branches if branch in theirs},
        tracked={branch: commit for branch in branches if (commit := tracked(before, branch))},
    )
    memory.keep_heard(common, remote, heard)
