"""A remote branch at `tip`, a delivery, and whether pushing the one over the other loses work."""

import subprocess

import pytest

from groundcrew import git
from groundcrew.dispatch.pull_requests.overwriting import others_commits

PRELUDE = """
git init -q -b main; git config user.name a; git config user.email a@example.com
commit() { echo $1 > ${2:-$1}; git add .; git commit -qm $1; }
commit seed; git checkout -qb task; commit work; git branch pushed; git branch tip
git checkout -q main; commit news; git checkout -q task
at_remote() { git checkout -q tip; "$@"; git checkout -q task; }
"""


@pytest.mark.parametrize(
    ("story", "lost"),
    [
        ("git reset -q --hard main; commit anew", 0),
        ("at_remote commit theirs; commit more", 1),
        ("at_remote commit theirs; git merge -q tip; git rebase -q main", 0),
        ("at_remote commit theirs; git merge -q tip; commit theirs x; git reset -q pushed", 1),
        ("at_remote eval 'echo > work; git commit -qa --amend --no-edit'; commit more", 1),
        ("commit fix; git branch -f tip; echo > fix; git commit -qa --amend --no-edit", 0),
        ("at_remote git merge -q --no-edit main; git merge -q tip; git rebase -q main", 0),
        ("at_remote commit theirs; commit more; git cherry-pick tip", 0),
        ("at_remote git commit -q --allow-empty -m a; git commit -q --allow-empty -m b", 1),
        ("at_remote eval 'echo \" work\" > work; git commit -qa --amend --no-edit'", 1),
    ],
)
def test_what_a_push_would_lose(tmp_path, story, lost):
    alone = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}
    clone = git.Git(tmp_path, alone)
    subprocess.run(
        ["sh", "-ec", PRELUDE + story], cwd=tmp_path, env=clone.environment(), check=True
    )
    tip, delivered, pushed = clone.resolve("tip", "task", "pushed")
    assert len(others_commits(clone, "task", tip, delivered, pushed)) == lost
