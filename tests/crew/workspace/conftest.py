"""Real clones with file:// remotes, under a HOME of their own."""

import os
import subprocess

import pytest

from groundcrew import git
from groundcrew.config.model import AgentSettings, Config, Settings, WorkspaceSettings
from groundcrew.foundation import log, process
from groundcrew.workspace import (
    attic,
    marker,
    observe,
    provision,
    remove,
    repos,
    restore,
    start_point,
)
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import workspace_for

GITCONFIG = """
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
"""


class Host:
    def __init__(self, root):
        self.root = root
        self.base = root / "code"
        self.base.mkdir()
        settings = Settings(WorkspaceSettings(str(self.base)))
        self.config = Config(root / "crew.config.jsonc", settings, [], AgentSettings())
        self.settings = settings
        self.lines = []

    def sh(self, cwd, script):
        done = subprocess.run(["sh", "-ec", script], cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        # The script may have changed a clone, which crew looks at only every few seconds.
        git._configs.clear()
        repos._resolved.clear()
        start_point._found.clear()
        return done.stdout.strip()

    def clone(self, repo="alpha", *, branch="main", setup=":"):
        """Returns the clone. Its remote is a plain repo at `self.remote(repo)`."""
        self.remote(repo).mkdir(parents=True)
        self.sh(
            self.remote(repo),
            f"git init -qb {branch}; git config receive.denyCurrentBranch ignore; "
            f"echo hello > README; printf '.env\\nnode_modules/\\n' > .gitignore; {setup}; "
            "git add -A; git commit -qm first",
        )
        self.sh(self.base, f"git clone -q --recursive 'file://{self.remote(repo)}' '{repo}'")
        return self.base / repo

    def remote(self, repo="alpha"):
        return self.root / "remotes" / repo

    def workspace(self, task="t:1"):
        return workspace_for(self.config, task)

    def provisioner(self, workspace, clones=None):
        def run_hook(repo, command):
            return process.run(["sh", "-c", command], cwd=workspace.worktree(repo))

        clones = clones or Clones(self.settings.git, self.base)
        return provision.Provisioner(workspace, clones, self.settings.workspace, run_hook)

    def provision(self, *repos, task="t:1"):
        workspace = self.workspace(task)
        marker.write(workspace, repos)
        self.provisioner(workspace).provision(repos)
        return workspace

    def worktree(self, **options):
        """The worktree of a new task in a new clone."""
        self.clone(**options)
        return self.provision("alpha").worktree("alpha")

    def facts(self, repo="alpha", **options):
        return observe.observe(self.workspace(), [repo], self.settings.git, **options)[0]

    def remove(self, *, force=False, repos=("alpha",), **options):
        return remove.remove(self.workspace(), repos, force=force, **options)

    def restore(self):
        return restore.restore(self.provisioner(self.workspace()), attic.entries()[-1])

    def warnings(self):
        return [line["event"] for line in self.lines if line["level"] == "warn"]


@pytest.fixture
def host(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (tmp_path / ".gitconfig").write_text(GITCONFIG)
    host = Host(tmp_path)
    monkeypatch.setattr(log, "_listeners", [host.lines.append])
    return host
