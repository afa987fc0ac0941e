"""Furnishes a run's workspace and starts its agent there."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from groundcrew.agents import prompts
from groundcrew.agents.command import agent_command, model_apis
from groundcrew.agents.model import AgentCommand, Launch
from groundcrew.agents.start import start_session
from groundcrew.config import last_good
from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation import boot, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.notify import changes
from groundcrew.run import hook_notes, store, writeback
from groundcrew.run.record import Record
from groundcrew.sandbox import guests
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.runners import runner
from groundcrew.session import lineage
from groundcrew.session.folder import SessionFolder
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import marker, repos
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.provision import Provisioner

_MAX_HOOK_OUTPUT_BYTES = 64_000_000


def provisioner(
    config: Config, workspace: Workspace, record: Record | None, clones: Clones | None = None
) -> Provisioner:
    """`record` gets its hooks' notes. `clones` are for sharing their fetches with other tasks."""
    guests.close_all(workspace.slug)
    clones = clones or Clones(config.settings.git, workspace.base)
    hook = partial(run_hook, config, workspace, record)
    output = SessionFolder(workspace.slug).hook_output
    return Provisioner(workspace, clones, config.settings.workspace, hook, output)


def on_its_bases(config: Config, record: Record, clones: Clones, wanted: list[str]) -> Workspace:
    """The workspace, once it is settled where the branches of the `wanted` repos begin."""
    if record.bases:
        from groundcrew.dispatch import bases

        bases.settle(record, workspace_of(config, record), clones, wanted)
    return workspace_of(config, record)


def run_hook(
    config: Config,
    workspace: Workspace,
    record: Record | None,
    repo: str,
    command: str,
    limit_milliseconds: int | None = None,
) -> process.Finished:
    def report(note: str) -> None:
        if record:
            writeback.report_progress(record, note, Backlog(config).update)
        else:
            Log("workspace").info("hook_note", note, taskId=workspace.task_id)

    settings = config.settings.workspace
    with hook_notes.taking(workspace.task_id, report) as (pipe, variables):

        def run(
            argv: list[str], *, cwd: Path, env: dict[str, str], pass_fds: Sequence[int] = ()
        ) -> process.Finished:
            return process.run(
                argv,
                cwd=cwd,
                env=env | variables,
                pass_fds=(*pass_fds, pipe),
                timeout=(limit_milliseconds or settings.prepare_timeout_milliseconds) / 1000,
                max_output=_MAX_HOOK_OUTPUT_BYTES,
            )

        if not runner.is_on():
            argv = ["/bin/sh", "-c", f"{lineage.marking(workspace.slug)}; {command}"]
            return run(argv, cwd=workspace.worktree(repo), env=os.environ | settings.environment)
        from groundcrew.sandbox.hook import run_confined

        checkout, argv = repos.git_folders(workspace, repo), ["/bin/sh", "-c", command]
        hosts, is_pristine = model_apis(None, {}), _is_pristine(record, repo)
        return run_confined(
            run, config, workspace.task_id, checkout, argv, hosts, is_pristine=is_pristine
        )


def _is_pristine(record: Record | None, repo: str) -> bool:
    """Whether it is a new branch, in a workspace where no agent has been."""
    if record is None or record.was_launched or record.inherited_workspace:
        return False
    return repo in record.new_branches and repo not in record.bases


def share_with_agent(config: Config, workspace: Workspace, repo: str) -> None:
    """Lets the task's running agent commit in a worktree that was added after its launch."""
    if SandboxFolder(workspace.slug).path.exists():
        from groundcrew.sandbox.git.worktrees import admit

        admit(config, workspace.task_id, repos.git_folders(workspace, repo))


def guard(config: Config, workspace: Workspace, repo: str) -> None:
    """For a worktree that an agent's files were put back in, long before any launch."""
    if runner.is_on():
        from groundcrew.sandbox.git import access, worktrees

        try:
            if private := worktrees.prepare(
                repos.git_folders(workspace, repo), config.settings.git
            ):
                access.point_back(private)
        except CrewError as error:  # the person came for the saved work, and a launch tries again
            Log("sandbox").warn("guard_failed", str(error), taskId=workspace.task_id, repo=repo)


def launch_of(config: Config, record: Record, *, reopen: bool = False) -> Launch:
    workspace = workspace_of(config, record)
    return Launch(
        config=config,
        task_id=record.task_id,
        run_id=record.run_id,
        profile_name=record.agent_profile,
        workspace=workspace.directory,
        checkouts=[repos.git_folders(workspace, repo) for repo in record.repos],
        resuming=reopen,
        session_id=record.session_id,
        start=record.start_folder,
    )


def start_agent(
    config: Config, record: Record, *, reopen: bool = False, cue: str = prompts.CARRY_ON
) -> None:
    """Launch a `provisioning` run, or resume any other, and record that it is running.

    A conversation that is reopened with no feedback is told the `cue`.
    """
    workspace, request = workspace_of(config, record), launch_of(config, record, reopen=reopen)
    command = agent_command(request)
    prompt = _prompt(config, record, command, cue)
    if len(prompt.encode()) > prompts.MAX_ARGUMENT_BYTES:
        prompt = prompts.IN_A_FILE.format(file=marker.write_note(workspace, "prompt.md", prompt))

    if config.settings.forges:
        from groundcrew.dispatch.pull_requests.enlisting import enlist

        enlist(config, record)
    # Saved first: if crew dies once the agent is up, its conversation must still be findable.
    record.session_id, record.start_folder = command.session_id, command.start
    record.boot = record.boot or boot.current()
    store.save(record)
    last_good.keep(config)
    start_session(request, command, prompts.as_argument(prompt))
    record.boot = boot.current()  # only now, so that a resume that was cut short is made again
    record.start_running("resumed" if record.was_launched else "launched")
    store.save(record)
    Log("session").info(
        "session_started",
        f"{record.task_id}: {record.agent_profile} is running in {record.session_name}",
        **record.log_fields,
    )
    changes.announce(config, record)


def _prompt(config: Config, record: Record, command: AgentCommand, cue: str) -> str:
    feedback = [prompts.FOLLOW_UP.format(message=record.feedback)] if record.feedback else []
    # The agent that was given it may have died before it had read it.
    file = record.following.file if record.following and not record.launch_owed else None
    again = [prompts.FOLLOW_UP_IN_A_FILE.format(file=file)] if file else []
    if command.reopens:
        return "\n\n".join([*(feedback or [cue]), *again])
    task = prompts.initial(
        config, record.task_id, record.title, record.description, record.repos, command.start
    )
    earlier = [prompts.EARLIER_WORK] if record.was_launched else []
    chained = [
        prompts.CHAINED.format(parent=record.after, repo=repo, branch=base.branch)
        for repo, base in record.bases.items()
        if base.merged is None
    ]
    published = [prompts.PUBLISHED] if config.settings.forges else []
    return "\n\n".join([task, *published, *chained, *earlier, *feedback, *again])
