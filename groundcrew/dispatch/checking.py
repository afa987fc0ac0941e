"""Runs `verify` on a commit, in a checkout of its own that no agent can reach."""

import fcntl
import os
import shlex
import subprocess
from typing import TYPE_CHECKING

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation import clock, files, locks, process, untrusted
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run.checks import Check
from groundcrew.run.record import Record
from groundcrew.workspace.model import Workspace

if TYPE_CHECKING:
    from groundcrew.session.folder import SessionFolder

_LINES_KEPT = 40
_PREPARE_FAILED = "crew: the prepareWorktree hook failed in a new checkout, so verify did not run"
_NO_SUBMODULES = "crew: the submodules of this commit could not be had, so verify did not run"


def is_under_way(slug: str) -> bool:
    """The checker keeps this folder locked for as long as it lives."""
    return locks.is_held(_folder(slug).check)


def why_unfinished(slug: str) -> str:
    """For a checker that has gone and left no result."""
    said = files.read(_folder(slug).check_errors).decode(errors="replace").strip()
    return said[-2000:] or "it was stopped."


def name_of(record: Record) -> str:
    """The slug of its checkout, and the mark of its processes."""
    return f"check-{record.run_id.replace('_', '-')}".lower()


def start(record: Record, module: str, *arguments: str) -> None:
    """Leaves that module running as the run's checker. The caller holds the run's lock."""
    from groundcrew.session import lineage

    folder = _folder(record.slug)
    folder.check.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(folder.check, os.O_RDONLY)
    # Marked before this returns, so that `stop` cannot miss it.
    opening = f'{lineage.marking(name_of(record))}; "$@" &'
    program = process.own_python("-m", module, *arguments)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with folder.check_errors.open("wb") as errors:
            subprocess.run(
                ["/bin/sh", "-c", opening, "sh", *program],
                cwd="/",
                env=lineage.environment_of_no_agent(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=[lock],
                start_new_session=True,
                check=True,
            )
    finally:
        os.close(lock)


def run(config: Config, record: Record, repo: str, commit: str, command: str) -> tuple[Check, str]:
    """Gives the result and the whole output. Raises if crew itself could not get that far."""
    from groundcrew.dispatch import provisioning
    from groundcrew.foundation import excerpts
    from groundcrew.workspace import delivery

    workspace = _workspace(config, record)
    clear_away(config, record)
    try:
        workspace.directory.mkdir(parents=True)
        branch = ("branch", "--quiet", "--force", "--no-track", workspace.branch, commit)
        delivery.clone_of(workspace, repo).run(*branch)
        provisioner = provisioning.provisioner(config, workspace, None)
        provisioner.check_out([repo])
        provisioner.copy_local_files(repo)
        hook = delivery.prepare_for(workspace, repo, config.settings)
        has_submodules = (workspace.worktree(repo) / ".gitmodules").exists()
        script = _script(hook.command if hook else "", command, has_submodules=has_submodules)
        limit = config.settings.workspace.verify_timeout_milliseconds
        finished = provisioning.run_hook(config, workspace, None, repo, script, limit)
    finally:
        clear_away(config, record)
    output = (finished.stdout + finished.stderr).decode(errors="replace")
    check = Check(repo=repo, commit=commit, command=command, ts=clock.now(), passed=finished.ok)
    if not finished.ok:
        check.failure = {
            "time": "timed out (workspace.verifyTimeoutMilliseconds)",
            "output": "printed too much",
            None: f"failed with exit status {finished.exit_code}",
        }[finished.cut_off]
        check.last_lines = excerpts.of_output(output, _LINES_KEPT)
    return check, output


def stop(config: Config, record: Record) -> None:
    """Ends a check that is under way. The caller holds the run's lock, so no result is recorded."""
    is_asked = record.delivery and _folder(record.slug).check.is_dir()
    # That of a complete run is of a rebase, or was left by a `crew merge` that was killed.
    is_left = record.is_complete and files.names_in(_folder(record.slug).check)
    if is_asked or is_left or (record.left_behind and is_under_way(record.slug)):
        from groundcrew.session import lineage

        lineage.end(name_of(record))
        try:
            clear_away(config, record)
        except (CrewError, OSError) as error:  # that is no reason to refuse a pause
            message = f"{record.task_id}: the checkout of its check stays: {describe(error)}"
            Log("workspace").warn("check_left", message, **record.log_fields)


def clear_away(config: Config, record: Record) -> None:
    """Also what a check left that was killed, whichever run of the task it was for."""
    home = _folder(record.slug).check
    for name in files.names_in(home):
        from groundcrew.sandbox.caches import store as caches
        from groundcrew.session import lineage
        from groundcrew.workspace import remove

        lineage.end(name)
        remove.discard(_workspace(config, record, name), record.all_repos)
        untrusted.delete(home / name)
        _folder(name).remove()
        caches.prune()


def _folder(slug: str) -> "SessionFolder":
    from groundcrew.session.folder import SessionFolder  # a `done` with no check needs none

    return SessionFolder(slug)


def _workspace(config: Config, record: Record, name: str = "") -> Workspace:
    name = name or name_of(record)
    home = _folder(record.slug).check
    return msgspec.structs.replace(
        workspace_of(config, record),
        task_id=name.replace("-", ":", 1),
        slug=name,
        directory=home / name,
        worktree_directory=home,
        branch=f"{config.settings.git.branch_prefix}/{name}",
    )


def _script(prepare: str, verify: str, *, has_submodules: bool) -> str:
    """One sandbox runs both, so that the check finds what the hook put in its home."""
    from groundcrew.workspace import submodules

    lines = ["exec 2>&1"]
    if prepare:
        # Its chatter would crowd out what the check says.
        lines.append(
            f'log=$(mktemp); /bin/sh -c {shlex.quote(prepare)} >"$log" 2>&1 || '
            f'{{ cat "$log"; rm "$log"; echo "{_PREPARE_FAILED}"; exit 1; }}; rm "$log"'
        )
    if has_submodules:
        # The checkout only warns of one that it lacks, and a check could pass for want of its code.
        lines.append(
            f'git {shlex.join(submodules.UPDATE)} || {{ echo "{_NO_SUBMODULES}"; exit 1; }}'
        )
    return "\n".join([*lines, f"exec /bin/sh -c {shlex.quote(verify)}"])
