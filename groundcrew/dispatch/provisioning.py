"""Furnishes a run's workspace and starts its agent there."""

import os
from functools import partial

from groundcrew.agents import prompts
from groundcrew.agents.command import agent_command, model_apis
from groundcrew.agents.model import Launch
from groundcrew.agents.start import start_session
from groundcrew.config import last_good
from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation import process
from groundcrew.foundation.log import Log
from groundcrew.notify import changes
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.runners import runner
from groundcrew.workspace import marker, repos
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.provision import Provisioner

_MAX_HOOK_OUTPUT_BYTES = 64_000_000


def provisioner(config: Config, workspace: Workspace, clones: Clones | None = None) -> Provisioner:
    """`clones` are for sharing their fetches with other tasks."""
    clones = clones or Clones(config.settings.git, workspace.base)
    run_hook = partial(_run_hook, config, workspace)
    return Provisioner(workspace, clones, config.settings.workspace, run_hook)


def _run_hook(config: Config, workspace: Workspace, repo: str, command: str) -> process.Finished:
    settings, argv = config.settings.workspace, ["/bin/sh", "-c", command]
    timeout = settings.prepare_timeout_milliseconds / 1000
    run = partial(process.run, timeout=timeout, max_output=_MAX_HOOK_OUTPUT_BYTES)
    if not runner.is_on():
        return run(argv, cwd=workspace.worktree(repo), env=os.environ | settings.environment)
    from groundcrew.sandbox.hook import run_confined

    checkout = repos.git_folders(workspace, repo)
    return run_confined(run, config, workspace.task_id, checkout, argv, model_apis(None, {}))


def share_with_agent(config: Config, workspace: Workspace, repo: str) -> None:
    """Lets the task's running agent commit in a worktree that was added after its launch."""
    if SandboxFolder(workspace.slug).path.exists():
        from groundcrew.sandbox.git.worktrees import admit

        admit(config, workspace.task_id, repos.git_folders(workspace, repo))


def start_agent(config: Config, record: Record, *, reopen: bool = False) -> None:
    """Launch a `provisioning` run, or resume any other, and record that it is running."""
    workspace = workspace_of(config, record)
    request = Launch(
        config=config,
        task_id=record.task_id,
        run_id=record.run_id,
        profile_name=record.agent_profile,
        workspace=workspace.directory,
        checkouts=[repos.git_folders(workspace, repo) for repo in record.repos],
        resuming=reopen,
        session_id=record.session_id,
    )
    command = agent_command(request)
    prompt = _prompt(config, record, remembers=command.reopens)
    if len(prompt.encode()) > prompts.MAX_ARGUMENT_BYTES:
        prompt = prompts.IN_A_FILE.format(file=marker.write_note(workspace, "prompt.md", prompt))

    # Saved first: if crew dies once the agent is up, its conversation must still be findable.
    record.session_id = command.session_id
    store.save(record)
    last_good.keep(config)
    start_session(request, command, prompts.as_argument(prompt))
    record.start_running("resumed" if record.was_launched else "launched")
    store.save(record)
    Log("session").info(
        "session_started",
        f"{record.task_id}: {record.agent_profile} is running in {record.session_name}",
        **record.log_fields,
    )
    changes.announce(config, record)


def _prompt(config: Config, record: Record, *, remembers: bool) -> str:
    feedback = [prompts.FOLLOW_UP.format(message=record.feedback)] if record.feedback else []
    if remembers:
        return feedback[0] if feedback else prompts.CARRY_ON
    task = prompts.initial(config, record.task_id, record.title, record.description, record.repos)
    earlier = [prompts.EARLIER_WORK] if record.was_launched else []
    return "\n\n".join([task, *earlier, *feedback])
