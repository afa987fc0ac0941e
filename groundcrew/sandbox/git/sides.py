"""Git on each side of the sandbox, and where each side stands."""

import os
import shlex
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.git import agents_repos
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.git import access
from groundcrew.sandbox.grants import machine
from groundcrew.sandbox.policy import Grant, Policy, hide, read
from groundcrew.sandbox.runners import runner

# Whatever the user's config allows other remotes. Only version 2 can ask for any commit by its id.
_TRANSPORT = ("protocol.file.allow=always", "protocol.version=2")


class Position(msgspec.Struct):
    # Each ref's object, and the ref that each symbolic one names. HEAD is among them.
    refs: dict[str, str]
    symbolic: dict[str, str]

    @property
    def head(self) -> str | None:
        return self.refs.get("HEAD")

    @property
    def on(self) -> str | None:
        return self.symbolic.get("HEAD")


def users_git(private: PrivateRepo) -> git.Git:
    """For the worktree's own HEAD and index. It is never asked to touch a file of the worktree."""
    files = private.worktree if private.worktree.is_dir() else private.admin
    worktree = agents_repos.in_new_worktree(private.common, private.admin, files)
    return agents_repos.without_filters(worktree, private.common).with_variables(**git.AS_CREW)


def users_position(users: git.Git, *patterns: str) -> Position:
    position = Position({}, {})
    line_format = "--format=%(HEAD)%(objectname) %(refname) %(symref)"
    for line in users.run("for-each-ref", line_format, *patterns).split("\n")[:-1]:
        commit, ref, target = line[1:].split(" ")
        position.refs[ref] = commit
        if target:
            position.symbolic[ref] = target
        if line.startswith("*"):
            position.refs["HEAD"], position.symbolic["HEAD"] = commit, ref
    if position.head is None:
        if head := users.resolve("HEAD")[0]:
            position.refs["HEAD"] = head
        if on := os.fsdecode(users.attempt("symbolic-ref", "--quiet", "HEAD").stdout).strip():
            position.symbolic["HEAD"] = on
    return position


class AgentsGit:
    """Git in the private repository. It obeys the agent's config, so it always runs confined."""

    def __init__(self, private: PrivateRepo, module: str | None = None) -> None:
        self._private = private
        self.path = access.inside(private)
        if module:
            self.path /= f"modules/{module}"
        # It is not shown the worktree, and stops if the one that its config names is not there.
        self.git = self._confined([], GIT_DIR=str(self.path), GIT_WORK_TREE="/")

    def with_files(self) -> git.Git:
        """For the index and the worktree's files, with the user's filters."""
        worktree, config = self._private.worktree, git.clone_config(self._private.common)
        access.require_no_links(worktree / ".git")
        grants = [Grant(str(worktree), "write", source=str(worktree)), *read(worktree / ".git")]
        filters = (f"{key}={value}" for key, value in config.items() if key.startswith("filter."))
        confined = self._confined(grants, GIT_DIR=str(self.path), GIT_WORK_TREE=str(worktree))
        return confined.with_settings(*filters)

    def position(self, *patterns: str) -> Position:
        position = Position({}, {})
        asking = self.remote_for(git.Git(Path("/"), {}))
        listing = asking.run("ls-remote", "--symref", self.upload_pack(), self.path, *patterns)
        for line in listing.split("\n")[:-1]:
            value, _, ref = line.partition("\t")
            if value.startswith("ref: "):
                position.symbolic[ref] = value.removeprefix("ref: ")
            elif not ref.endswith("^{}"):
                position.refs[ref] = value
        if position.on and position.head:
            position.refs[position.on] = position.head
        return position

    def upload_pack(self) -> str:
        """The option with which a git on the host reads from it."""
        # The quicker walk would send a file that was only moved, which a partial clone may lack.
        serving = self.git.with_settings("pack.useSparse=false")
        return f"--upload-pack={shlex.join(map(str, serving.argv('upload-pack')))}"

    @staticmethod
    def remote_for(host: git.Git) -> git.Git:
        return host.with_settings(*_TRANSPORT).with_variables(GIT_ALLOW_PROTOCOL="file")

    def _confined(self, more: list[Grant], **variables: str) -> git.Git:
        private, search_path = self._private, {"PATH": os.environ.get("PATH", os.defpath)}
        workspaces = private.workspaces
        grants = [
            *machine.readable(search_path, untrusted=str(workspaces)),
            *machine.crews_own_files(),
            *hide(workspaces),
            *access.repository_grants(private),
            *more,
        ]
        sandbox = tuple(runner.command(Policy(grants=grants, cwd="/")))
        variables |= search_path | git.AS_CREW | {"GIT_PROTOCOL": "version=2"}
        return git.Git(Path("/"), variables, sandbox=sandbox)
