"""Keeps the user's own git, in a confined agent's worktree, from running that agent's code.

The user's hooks, filters and drivers often run a script of the repo's, which the agent can edit.
So a file of settings turns them off, and the clone's config includes it for this worktree alone.
"""

import shlex
from collections.abc import Iterator

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.git import agents_repos, config_file, layout, snapshot
from groundcrew.git.private import GUARD, PrivateRepo, guard_section, unguard
from groundcrew.sandbox.git import indexes, sides

_WHY = "does not run in a worktree where a confined agent may have changed it"
_NOTICE = f'#!/bin/sh\necho "crew: a hook of yours, if you have any, {_WHY}" >&2\n'
# From git 2.55, these also stop a hook that the user sets up later.
_EVENTS = (
    *("applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit"),
    *("prepare-commit-msg", "commit-msg", "post-commit", "pre-rebase", "post-checkout"),
    *("post-merge", "pre-auto-gc", "post-rewrite", "post-index-change", "reference-transaction"),
)
_OFF = (
    ("core.fsmonitor", ""),
    # Each of these would start git in a submodule, under a config that the agent can write.
    ("diff.ignoreSubmodules", "dirty"),
    ("diff.submodule", "short"),
    ("submodule.recurse", "false"),
    ("fetch.recurseSubmodules", "false"),
    ("push.recurseSubmodules", "no"),
    ("status.submoduleSummary", "false"),
)


def put_up(private: PrivateRepo) -> None:
    """Written anew for each launch, since the user's settings change."""
    admin, users = private.admin, sides.users_git(private)
    if not private.is_guarded:
        untrusted.write(admin, "hooks/pre-commit", _NOTICE.encode(), mode=0o777)
        indexes.mark_submodules(users)
        with git.clone_lock(private.common):
            users.run("config", f"{guard_section(admin)}.path", f"worktrees/{admin.name}/{GUARD}")
        for name in layout.module_names(admin):
            config = admin / "modules" / name / "config"
            users.run("config", "--file", config, "include.path", admin / GUARD)
        if (own := admin / "config.worktree").exists():  # git reads it after the clone's
            users.run("config", "--file", own, "--add", "include.path", GUARD)
    hooks = str(admin / "hooks")
    config_file.write(admin, GUARD, [("core.hooksPath", hooks), *_OFF, *_commands(private)])
    if snapshot.lfs_objects(private.common).is_dir() and not (admin / "hooks/pre-push").exists():
        # Without its hook, a push from the worktree would leave the large files behind.
        users.with_settings(f"core.hooksPath={hooks}").attempt("lfs", "update")


def take_down(private: PrivateRepo) -> None:
    """For an agent that runs with no sandbox, whose commits must meet the repo's hooks."""
    if private.is_guarded:
        indexes.mark_submodules(sides.users_git(private), "--no-assume-unchanged")
        with git.clone_lock(private.common):
            unguard(private.common, private.admin)


def _commands(private: PrivateRepo) -> Iterator[tuple[str, str]]:
    for hook in (*git.config_hooks(private.common), *(f"hook.{event}" for event in _EVENTS)):
        yield f"{hook}.enabled", "false"
    # Where the user requires a filter, git then stops, and so stores nothing unfiltered.
    for key in agents_repos.untrusted_filters(private.common):
        yield key, _refusal(key)
    for key in git.clone_config(private.common):
        section, *driver, name = key.split(".")
        if driver and (section, name) == ("diff", "textconv"):
            yield key, "cat"
        elif driver and (section, name) in (("diff", "command"), ("merge", "driver")):
            yield key, _refusal(key)


def _refusal(key: str) -> str:
    return f"echo {shlex.quote(f'crew: {key} {_WHY}')} >&2; false"
