"""The look at many workspaces says just what git says of each by itself."""

import os

import pytest

from groundcrew.foundation import process
from groundcrew.workspace import at_once

SETUP = "mkdir src; echo one > src/a; echo two > src/b; : > src/empty; ln -s a src/link"
COMMIT = "echo $$ >> src/a; git commit -qam more"
SAME_SIZE_AND_TIME = "cp -p src/a ../was; echo eno > src/a; touch -r ../was src/a"
UPSTREAM = "git -C ../../../../../remotes/alpha commit -q --allow-empty -m theirs; git fetch -q"
OWN_REPO = "git init -q own; git -C own commit -q --allow-empty -m own"
NO_LINES = "echo 'a -diff' > src/.gitattributes"
# Each with whether it leaves the worktree dirty.
STEPS = [
    (SAME_SIZE_AND_TIME, True),
    ("echo new > src/new", True),
    ("mkdir -p deep/er; echo new > deep/er/new", True),
    ("git init -q src/nested", True),
    ("rm src/b", True),
    ("mv src/a src/c", True),
    ("chmod +x src/a", True),
    ("ln -sfn b src/link", True),
    ("mv src ../elsewhere; ln -s ../elsewhere src", True),
    ("echo more >> src/a; git add src/a", True),
    ("git rm -q src/b", True),
    ("touch src/new; git add -N src/new", True),
    ("git update-index --chmod=+x src/a; git commit -qm mode", True),
    (f"{COMMIT}; git reset -q --soft HEAD^", True),
    (f"{COMMIT}; echo again >> src/a", True),
    ("git update-index --split-index; rm src/b", True),
    ("git update-index --index-version 4; rm src/b", True),
    ("git update-index --assume-unchanged src/a; echo more >> src/a", True),
    ("git update-index --skip-worktree src/a; echo more >> src/a", True),
    (f"{OWN_REPO}; git add own; git commit -qm own; touch own/new", True),
    ("git update-index --assume-unchanged src/a; git sparse-checkout set other", False),
    ("echo secret > .env; mkdir nothing", False),
    (f"{COMMIT}; git mv src/b src/c; git commit -qm 'moved\tit'", False),
    ("git commit -q --allow-empty --allow-empty-message -m ''", False),
    (f"{COMMIT}; git checkout -q --detach HEAD^", False),
    (f"{COMMIT}; {UPSTREAM}", False),
    (f"{COMMIT}; {UPSTREAM}; git merge -q origin/main", False),
    (f"{COMMIT}; git push -q origin HEAD:main", False),
    (f"{NO_LINES}; git add .; {COMMIT}", False),
    (f"{NO_LINES}; git add .; git commit -qm a; git push -q origin HEAD:main; {COMMIT}", False),
    (f"(cd ../../../../alpha; {NO_LINES}); {COMMIT}", False),
]


def look(host, *tasks):
    return at_once.observe_all([(host.workspace(it), "alpha") for it in tasks], host.settings.git)


def settle(worktree):
    """As if the index were from a later clock tick than every file."""
    index = (worktree / ".git").read_text().removeprefix("gitdir: ").strip() + "/index"
    later = os.stat(index).st_mtime_ns + 1
    os.utime(index, ns=(later, later))


@pytest.fixture
def started(monkeypatch):
    commands, run = [], process.run
    monkeypatch.setattr(process, "run", lambda argv, **it: commands.append(argv) or run(argv, **it))
    return commands


@pytest.mark.parametrize(("step", "is_dirty"), STEPS)
def test_what_happens_between_two_looks_is_seen(host, step, is_dirty):
    worktree = host.worktree(setup=SETUP)
    [before] = look(host, "t:1")
    assert (before.dirty, before.commits) == ([], [])
    host.sh(worktree, step)
    settle(worktree)
    [after] = look(host, "t:1")
    assert (bool(after.dirty), after.unknown) == (is_dirty, None)
    assert after == host.facts()


def test_a_file_that_is_no_older_than_the_index_is_left_to_git(host, started):
    worktree = host.worktree()
    edited = (worktree / "README").stat().st_ctime_ns
    os.utime(host.base / "alpha/.git/worktrees/alpha/index", ns=(edited, edited))
    look(host, "t:1")
    assert any("status" in command for command in started)


def test_clean_worktrees_cost_no_process_of_their_own(host, started):
    host.clone(setup=SETUP)
    tasks = ["t:1", "t:2", "t:3", "t:4"]
    for commits, task in enumerate(tasks):
        worktree = host.provision("alpha", task=task).worktree("alpha")
        host.sh(worktree, "; ".join([":", *[COMMIT] * commits]))
        settle(worktree)
    started.clear()
    seen = look(host, *tasks)
    assert [(len(it.commits), it.added) for it in seen] == [(0, 0), (1, 1), (2, 2), (3, 3)]
    assert len(started) == 5


def test_what_git_ignores_in_one_worktree_is_ignored_only_under_the_same_rules(host, started):
    host.clone(setup="echo '*.pyc' >> .gitignore")
    built = "mkdir node_modules; touch .env node_modules/a"
    scripts = {
        f"{built}; mkdir cache; touch cache/a.pyc": [],
        built: [],
        "touch .env": [],
        "mkdir cache; touch cache/notes": ["cache/notes"],
        "touch node_modules": ["node_modules"],
        "touch .env; : > .gitignore; git commit -qam 'no rules'": [".env"],
    }
    tasks = [f"t:{number}" for number in range(len(scripts))]
    for task, script in zip(tasks, scripts, strict=True):
        worktree = host.provision("alpha", task=task).worktree("alpha")
        host.sh(worktree, script)
        settle(worktree)
    started.clear()
    assert [seen.dirty for seen in look(host, *tasks)] == [*scripts.values()]
    # The sample, and all but the second and third.
    assert sum("status" in command for command in started) == 5


def test_a_broken_branch_leaves_the_others_known(host):
    host.worktree()
    host.provision("alpha", task="t:2")
    (host.base / "alpha/.git/refs/heads/crew/t-2").write_text("1" * 40 + "\n")
    assert [bool(it.unknown) for it in look(host, "t:1", "t:2")] == [False, True]
