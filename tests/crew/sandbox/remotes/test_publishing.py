import subprocess
from types import SimpleNamespace

import pytest

from groundcrew.config.model import GitSettings
from groundcrew.sandbox.remotes import publishing


def sh(script):
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    return done.stdout.strip()


def test_it_pushes_one_branch_under_a_lease_and_runs_no_hook(tmp_path):
    first, second = sh("""
        mkdir home; git config --global user.name a; git config --global user.email a@a
        git init -q --bare remote.git; git clone -q remote.git clone; cd clone
        git config push.followTags true; git config remote.origin.mirror true
        printf '#!/bin/sh\\nexit 1' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push
        git lfs install --skip-repo > /dev/null; git lfs track '*.bin' > /dev/null 2>&1 || :
        echo large > a.bin; git add .; git commit -qm first; git tag -am v1 v1; git rev-parse HEAD
        git commit -q --amend -m second; git rev-parse HEAD
        git init -q --bare ../agents.git
        git config -f .lfsconfig lfs.url "file://$(dirname "$PWD")/agents.git"
        git add .; git commit -qm 'the user looks at what an agent wrote'
    """).split()
    settings = SimpleNamespace(git=GitSettings())
    config = SimpleNamespace(settings=settings, worktree_directory=tmp_path / "workspaces")

    def push(commit, lease):
        clone = tmp_path / "clone"
        publishing.push_branch(config, clone, clone / ".git", "crew/a", commit, lease=lease)

    push(first, None)
    push(first, None)
    with pytest.raises(publishing.BranchMovedError):
        push(second, None)
    push(second, first)
    assert sh("git -C remote.git show-ref") == f"{second} refs/heads/crew/a"
    assert sh("git -C clone rev-parse origin/crew/a") == second
    assert sh("cat remote.git/lfs/objects/*/*/*") == "large"


def test_it_sends_no_push_option_that_merges(tmp_path):
    commit = sh("""
        mkdir home; git config --global user.name a; git config --global user.email a@a
        git init -q --bare remote.git; git -C remote.git config receive.advertisePushOptions true
        hook=remote.git/hooks/pre-receive
        printf '#!/bin/sh\\ntest "$GIT_PUSH_OPTION_COUNT $GIT_PUSH_OPTION_0" = "1 usual"' > $hook
        chmod +x $hook; git clone -q remote.git clone; cd clone
        git config --global push.pushOption merge_request.auto_merge
        for it in usual submit; do git config --add push.pushOption $it; done
        git commit -q --allow-empty -m first; git rev-parse HEAD
    """)
    settings, clone = SimpleNamespace(git=GitSettings()), tmp_path / "clone"
    config = SimpleNamespace(settings=settings, worktree_directory=tmp_path / "workspaces")
    publishing.push_branch(config, clone, clone / ".git", "crew/a", commit, lease=None)
    assert sh("git -C remote.git show-ref") == f"{commit} refs/heads/crew/a"
