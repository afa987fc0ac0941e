"""Crew's own push of a branch, from the user's clone and with the user's logins."""

import shlex
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import Config, GitSettings
from groundcrew.git import agents_repos, config_file, snapshot
from groundcrew.sandbox.remotes import folders, own, rule

# Whatever the user's config adds to a push of their own.
_PUSH = ("push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
_SECONDS = 600


class BranchMovedError(git.GitError):
    """The remote's branch is not where the lease says."""


def push_branch(
    config: Config, clone: Path, common: Path, branch: str, commit: str, *, lease: str | None
) -> None:
    """Moves `branch` at `git.remote` to `commit`, with its LFS files. Raises GitError.

    The branch must be at `lease` there, or absent if that is None, or at `commit` already. This
    forces: to only go forward, check first that `commit` contains `lease`. No hook of the clone
    runs, and those of a remote that is a folder run confined.
    """
    remote, ref = config.settings.git.remote, f"refs/heads/{branch}"
    users = git.in_clone(common, clone).with_settings(f"remote.{remote}.mirror=false")
    users = _without_merging_options(users, common)
    if snapshot.lfs_objects(common).is_dir():
        _push_lfs_files(users, config.settings.git, commit)
    push = (*_PUSH, f"--force-with-lease={ref}:{lease or ''}")
    urls = users.run("remote", "get-url", "--push", "--all", "--", remote).splitlines()
    if not any(map(folders.path_of, urls)):
        _push(users, *push, "--", remote, f"{commit}:{ref}")
        return
    for url in urls:
        with agents_repos.scratch_folder() as scratch:
            options = []
            if (path := folders.path_of(url)) and (folder := folders.git_folder(clone, path)):
                server = folders.server("receive-pack", folder, config.worktree_directory, scratch)
                options.append(f"--receive-pack={shlex.join(server)}")
            _push(users, *push, *options, "--", url, f"{commit}:{ref}")
    users.update_refs([f"update refs/remotes/{remote}/{branch} {commit}"], "-m", "update by push")


def _without_merging_options(users: git.Git, common: Path) -> git.Git:
    """An empty value clears git's list of push options."""
    if "push.pushoption" not in git.clone_config(common):
        return users
    options = [value for key, value in users.config() if key == "push.pushoption"]
    kept = (option for option in options if not rule.is_merging(option))
    return users.with_settings(*(f"push.pushOption={option}" for option in ("", *kept)))


def _push(users: git.Git, *arguments: str) -> None:
    pushed = users.attempt(*arguments, timeout=_SECONDS)
    if pushed.ok:
        return
    lines = pushed.stdout.decode(errors="replace").splitlines()
    verdicts = [line.rpartition("\t")[2] for line in lines if line.startswith("!")]
    if "[rejected] (stale info)" in verdicts:
        raise BranchMovedError("the branch has moved at the remote since crew last saw it")
    raise git.GitError(" ".join(["git push failed:", *verdicts, *git.why_failed(pushed).split()]))


def _push_lfs_files(users: git.Git, settings: GitSettings, commit: str) -> None:
    """What the hook of git-lfs would do."""
    if "filter.lfs.clean" not in git.clone_config(users.common or users.cwd):
        return
    with agents_repos.scratch_folder() as scratch:
        # The clone may have an agent's branch checked out, whose file could name any server.
        tracked = own.on_default_branch(users, settings, ".lfsconfig")
        config_file.write(scratch, ".lfsconfig", tracked)
        apart = users.with_variables(GIT_WORK_TREE=str(scratch))
        pushed = apart.attempt("lfs", "push", settings.remote, commit, timeout=_SECONDS)
    if not pushed.ok:
        raise git.GitError(f"git lfs push failed: {git.why_failed(pushed)}")
