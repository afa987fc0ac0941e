"""`crew repo add`: brings one more repo into a task's workspace."""

from pathlib import Path

import msgspec

from groundcrew.commands.in_session import unfinished
from groundcrew.config.model import Config
from groundcrew.dispatch import provisioning
from groundcrew.dispatch.workspaces import remove_workspace, workspace_of
from groundcrew.foundation.errors import CrewError, RepoNotCloned
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.workspace import marker, prepare, repos
from groundcrew.workspace.clones import Clones


class Added(msgspec.Struct, frozen=True):
    worktree: Path
    lacks_local_files: bool


def add_repo(config: Config, found: Record, repo: str, *, by_agent: bool) -> Added:
    """Asking again is harmless, and finishes an attempt that was killed."""
    if problem := repos.name_problem(repo, config):
        raise CrewError(problem)
    with unfinished(config, found) as record:
        workspace = workspace_of(config, record)
        if not repos.is_cloned(workspace.base, repo):
            raise RepoNotCloned([repo], workspace.base)
        is_new = repo not in record.all_repos
        is_granted = not by_agent and repo in record.agents_repos
        if is_new or is_granted:
            others = [it for it in record.agents_repos if it != repo]
            record.agents_repos = [*others, repo] if by_agent else others
        clones = Clones(config.settings.git, workspace.base)
        workspace = provisioning.on_its_bases(config, record, clones, [repo])
        provisioner = provisioning.provisioner(config, workspace, record, clones)
        had_branch = provisioner.clones.has_branch(repo, workspace.branch)
        had_folder = workspace.worktree(repo).exists()
        if is_new:
            record.adding.append(repo)
            store.save(record)
        try:
            provisioner.provision([repo])
            if is_granted:
                prepare.copy_included_files(workspace, repo)
                store.save(record)
            provisioning.share_with_agent(config, workspace, repo)
        except CrewError:
            if is_new and not had_folder:
                made = [] if had_branch else [repo]
                remove_workspace(config, record, force=True, only=[repo], delete_branches=made)
            if is_new:
                record.adding.remove(repo)
                store.save(record)
            raise
        if repo in record.adding:
            record.adding.remove(repo)
            record.repos.append(repo)
            record.note("repo_added", repo)
            marker.write(workspace, record.repos)
            store.save(record)
            Log("workspace").info("repo_added", **record.log_fields, repo=repo)
        is_withheld = prepare.withholds_included_files(workspace, repo, config.settings.workspace)
        return Added(workspace.worktree(repo), is_withheld)
