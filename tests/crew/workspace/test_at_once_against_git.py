"""Worktrees are changed at random, and the look at all of them is held against plain git."""

import os
import random
import shlex

import pytest

from groundcrew.workspace import at_once, observe

WORKTREES = 60
SETUP = (
    "mkdir -p src/deep; echo one > src/a; echo two > src/b; echo three > src/deep/c; "
    ": > src/empty; ln -s a src/link; echo odd > 'src/é \"x\"'; echo '*.pyc' >> .gitignore"
)
FILES = ["README", "src/a", "src/b", "src/deep/c", "src/empty", "src/link", "'src/é \"x\"'"]
NAMES = [".env", ".ENV", "node_modules", "src/node_modules", "a.pyc", "src/deep/a.pyc", "src/A"]
UPSTREAM = "cd ../../../../../remotes/alpha"
KEEP = "git add -A; git commit -qm more"
# A step may fail, as when an earlier one has taken its file away.
CHANGES = [
    "echo {n} >> {file}",
    "cp -p {file} ../was; tr a-y b-z < ../was > {file}; touch -r ../was {file}",
    "printf 'a\\r\\n' > {file}",
    "chmod +x {file}",
    "rm {file}",
    "rm {file}; ln -s README {file}",
    "rm {file}; echo {n} > {file}",
    "rm {file}; mkdir {file}",
    "echo {n} >> {file}; git add {file}",
    "cp {file} ../was; echo {n} >> {file}; git add {file}; cp ../was {file}",
    "git rm -q --cached {file}",
    "git update-index --chmod=+x {file}",
    "touch new{n}; git add -N new{n}",
    "git update-index --assume-unchanged {file}",
    "git update-index --skip-worktree {file}",
    "git sparse-checkout set src/deep",
    "git update-index --split-index",
    "git update-index --index-version 4",
    "git init -q src/deep",
    "git init -q own{n}; git -C own{n} commit -q --allow-empty -m own",
    "mkdir -p empty/er",
    "echo {name} >> .gitignore",
    "echo '!{name}' >> .gitignore",
    "echo '*' > src/.gitignore",
    "echo {name} >> $(git rev-parse --git-path info/exclude)",
    "echo '* text eol=crlf' > .gitattributes",
    "git reset -q --soft HEAD^",
    "git checkout -q --detach",
    f"({UPSTREAM}; echo {{n}} >> README; {KEEP}); git fetch -q",
    f"({UPSTREAM}; echo 'a -diff' >> .gitattributes; {KEEP}); git fetch -q",
    "git merge -q --no-edit origin/main",
    "git submodule -q add ../alpha module",
    "git rebase -q origin/main",
]
LITTER = ["touch {name}", "mkdir {name}; touch {name}/x", "ln -s src {name}", ":", ":"]
ENDINGS = [":", KEEP, KEEP, "git stash -qu", "git reset -q --hard"]
# The index is then newer than the files, as it is after a while.
SETTLE = "git status; sleep 0.01; touch $(git rev-parse --git-path index)"


def by_git(host, worktree):
    """It first takes the marks off any files that are there, since they hide changes."""
    for entry in host.sh(worktree, "git ls-files -z -v").split("\0")[:-1]:
        tag, _, path = entry.partition(" ")
        if (tag == "S" or tag.islower()) and os.path.lexists(worktree / path):
            for mark in ("assume-unchanged", "skip-worktree"):
                host.sh(worktree, f"git update-index --no-{mark} {shlex.quote(path)}")
    options = "--porcelain -z --no-renames -uall --ignore-submodules=dirty"
    entries = host.sh(worktree, f"echo .; git --no-optional-locks status {options}")[2:]
    dirty = {entry[3:] for entry in entries.split("\0") if entry}
    return dirty, host.sh(worktree, "git rev-list origin/main..HEAD").split()


def some_steps(chance, number):
    def step(kind):
        return chance.choice(kind).format(
            n=number, file=chance.choice(FILES), name=chance.choice(NAMES)
        )

    return "; ".join(step(kind) for kind in (CHANGES, ENDINGS, CHANGES, ENDINGS, LITTER))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_it_says_what_git_says(host, seed, monkeypatch):
    chance, facts, asked_alone = random.Random(seed), observe.facts, []
    monkeypatch.setattr(
        observe, "facts", lambda *it, **more: asked_alone.append(it) or facts(*it, **more)
    )
    host.clone(setup=SETUP)
    workspaces = [host.provision("alpha", task=f"t:{number}") for number in range(WORKTREES)]
    for number, workspace in enumerate(workspaces):
        host.sh(workspace.worktree("alpha"), f"set +e; {some_steps(chance, number)}; {SETTLE}")
    seen = at_once.observe_all([(it, "alpha") for it in workspaces], host.settings.git)
    assert 0 < len(asked_alone) < WORKTREES
    for workspace, it in zip(workspaces, seen, strict=True):
        assert it == facts(workspace, "alpha", host.settings.git)
        said = set(it.dirty), [commit.sha for commit in it.commits]
        assert (it.unknown, said) == (None, by_git(host, workspace.worktree("alpha")))
