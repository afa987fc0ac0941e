"""What a new worktree gets besides its tracked files: the user's local files, and a hook."""

import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew import git
from groundcrew.config.model import WorkspaceSettings
from groundcrew.foundation import files, jsonc, process, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import abbreviated, without_logins
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders

INCLUDE_FILE = ".worktreeinclude"
REPO_CONFIG = ".groundcrew/config.json"

_LINES_SHOWN = 12


class Hooks(msgspec.Struct, rename="camel"):
    prepare_worktree: str | None = None
    verify: str | None = None


class RepoConfig(msgspec.Struct):
    hooks: Hooks = msgspec.field(default_factory=Hooks)


class Hook(msgspec.Struct, frozen=True):
    command: str
    setting: str


def withholds_included_files(workspace: Workspace, repo: str, settings: WorkspaceSettings) -> bool:
    """They are often secrets, and an agent can add any clone."""
    if repo not in workspace.agents_repos or not (workspace.clone(repo) / INCLUDE_FILE).is_file():
        return False
    own = settings.repositories.get(repo)
    is_allowed = own.agent_adds_local_files if own else None
    return not (settings.agent_adds_local_files if is_allowed is None else is_allowed)


def copy_included_files(workspace: Workspace, repo: str) -> bool:
    """The clone's git-ignored files that its `.worktreeinclude` matches, if any, replacing none."""
    source, worktree = workspace.clone(repo), workspace.worktree(repo)
    if not (source / INCLUDE_FILE).is_file():
        return False
    clone = git.Git(source, {})
    matching = ("ls-files", "-z", "--others", "--ignored", f"--exclude-from={INCLUDE_FILE}")
    candidates = git.joined(clone.fields(*matching))
    if not candidates:
        return False
    ignored = clone.attempt("check-ignore", "-z", "--stdin", stdin=candidates)
    if ignored.exit_code not in (0, 1):
        raise CrewError(f"cannot apply {source / INCLUDE_FILE}: {git.why_failed(ignored)}")
    for path in os.fsdecode(ignored.stdout).split("\0")[:-1]:
        if (source / path).is_file() and not os.path.lexists(worktree / path):
            copy_from_clone(workspace, repo, path)
    return True


def copy_from_clone(workspace: Workspace, repo: str, path: str) -> None:
    file = workspace.clone(repo) / path
    mode = file.stat().st_mode & 0o777
    untrusted.write(workspace.directory, f"{repo}/{path}", file.read_bytes(), mode=mode)


def note_what_was_made(workspace: Workspace, repo: str, restored: Container[str]) -> None:
    """So that removal can drop what is still like this. If it fails, removal only saves more."""
    from groundcrew.workspace import generated, observe

    with suppress(CrewError, OSError):
        if admin := git_folders(workspace, repo).admin:
            seen = observe.with_ignored(workspace, repo)
            generated.note_prepared(workspace.worktree(repo), admin, seen, restored)


def hook_for(workspace: Workspace, repo: str, settings: WorkspaceSettings) -> Hook | None:
    """The repo's own, else the one configured for it, else the general one. Empty means none."""
    own = hooks_in(workspace.worktree(repo)) or hooks_in(workspace.clone(repo))
    return choose("prepareWorktree", own, repo, settings)


def choose(
    key: Literal["prepareWorktree", "verify"],
    own: Hooks | None,
    repo: str,
    settings: WorkspaceSettings,
) -> Hook | None:
    places = {
        f"hooks.{key} in its {REPO_CONFIG}": own,
        f"workspace.repositories.{repo}.{key}": settings.repositories.get(repo),
        f"workspace.{key}": settings,
    }
    for setting, place in places.items():
        if place is not None:
            command = place.verify if key == "verify" else place.prepare_worktree
            if command is not None:
                return Hook(command, setting)
    return None


def hook_failure(
    repo: str, command: str, finished: process.Finished, keep_in: Path | None
) -> CrewError:
    from groundcrew.foundation import excerpts

    endings = {
        "time": "timed out (workspace.prepareTimeoutMilliseconds)",
        "output": "printed too much",
        None: f"failed with exit status {finished.exit_code}",
    }
    streams = (finished.stdout.strip(), finished.stderr.strip())
    output = b"".join(text + b"\n" for text in streams if text)
    lines = [f"the prepareWorktree hook of {repo} {endings[finished.cut_off]}: {command}"]
    lines += excerpts.of_output(output.decode(errors="replace"), _LINES_SHOWN)
    if output and keep_in:
        with suppress(OSError, CrewError):  # a full disk may be why it failed
            files.write_atomically(keep_in, output, durable=False)
            lines.append(f"Its whole output is in {abbreviated(keep_in)}")
    return CrewError(without_logins("\n".join(lines)))


def hooks_in(checkout: Path) -> Hooks | None:
    if (checkout / REPO_CONFIG).is_file() and not untrusted.first_link(checkout, REPO_CONFIG):
        return jsonc.read(checkout / REPO_CONFIG, RepoConfig).hooks
    return None
