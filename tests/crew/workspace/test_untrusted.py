"""Nothing that an agent writes makes the host run its code, or write or delete elsewhere."""

import os
from contextlib import suppress

import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.workspace import marker, observe, remove

# Each runs in the worktree, and leaves something that plain `git status` would run $TRAP for.
ARM = 'git config -f "$1" core.fsmonitor "$TRAP"; git config -f "$1" filter.x.clean "$TRAP"'
STALE = "echo '* filter=x' > .gitattributes; touch -d yesterday README"
TRAPS = {
    "the .git file": "mv .git ../old; git init -q ../fake; arm ../fake/.git/config; "
    "echo 'gitdir: ../fake/.git' > .git",
    "a .git folder": "rm .git; git init -q; arm .git/config",
    "commondir": f'{STALE}; cp -a "$COMMON" ../fake; arm ../fake/config; '
    'echo "$PWD/../fake" > "$PRIVATE/commondir"',
    "config.worktree": f"{STALE}; git config extensions.worktreeConfig true; "
    'arm "$PRIVATE/config.worktree"',
    "a nested repo": f"git init -q inner; cd inner; echo a > README; git add .; git commit -qm a; "
    f"cd ..; git add inner 2>&1; git commit -qm nest; cd inner; {STALE}; arm .git/config",
    "a filter that is a script in the repo": f'{STALE}; cp "$TRAP" clean; '
    "git config filter.x.clean ./clean",
    "hooks that are scripts in the repo": 'mkdir hooks; cp "$TRAP" hooks/post-index-change; '
    'cp "$TRAP" hooks/reference-transaction; git config core.hooksPath "$PWD/hooks"; '
    "touch -d yesterday README",
    "a monitor that is a script in the repo": 'cp "$TRAP" watch; git config core.fsmonitor ./watch',
}


def look_and_remove(host):
    workspace = host.workspace()
    host.facts()
    with suppress(CrewError):
        observe.diff(workspace, "alpha", host.settings.git)
    with suppress(observe.Dirty):
        observe.require_clean(workspace, ["alpha"])
    host.remove(force=True)
    assert not workspace.directory.exists()


@pytest.fixture
def precious(host):
    host.sh(host.root, "mkdir precious; echo mine > precious/file")
    yield host.root / "precious"
    assert {p.name: p.read_text() for p in (host.root / "precious").iterdir()} == {"file": "mine\n"}


@pytest.mark.parametrize("trap", TRAPS)
def test_the_host_runs_none_of_an_agents_code(host, trap):
    worktree, script, sprung = host.worktree(), host.root / "trap", host.root / "sprung"
    script.write_text(f"#!/bin/sh\ntouch '{sprung}'\n")
    script.chmod(0o755)
    common = host.base / "alpha/.git"
    variables = f"TRAP='{script}' COMMON='{common}' PRIVATE='{common}/worktrees/alpha'"
    host.sh(worktree, f"{variables}; arm() {{ {ARM}; }}; {TRAPS[trap]}")
    host.sh(host.root, "cp -a code armed")
    host.sh(worktree, "git status")
    assert sprung.exists(), "the trap does not work, so this test would prove nothing"
    host.sh(host.root, "rm -r sprung code; cp -a armed code")

    look_and_remove(host)
    assert not sprung.exists()


@pytest.mark.parametrize(
    "plant",
    [
        'ln -s "$P" link; ln -s "$P" ../link; ln -s "$P" node_modules',
        'cd ..; rm -rf alpha; ln -s "$P" alpha',
        'cd ..; rm -rf .groundcrew; ln -s "$P" .groundcrew',
        'echo "gitdir: $P" > .git',
        'echo "$P/.git" > "$(git rev-parse --git-dir)/gitdir"',
        'ln -s "$P" "$(git rev-parse --git-dir)/modules"',
        'ln -s "$P" ../.groundcrew-discarded-0',
        'for n in $(seq 20); do mkdir -p node_modules/$n; ln -s "$P" node_modules/$n; done',
        "mkfifo pipe ../pipe .env; mkdir -p node_modules/x; chmod 0 node_modules/x",
    ],
)
def test_removal_follows_no_link(host, precious, plant):
    host.sh(host.worktree(), f"P='{precious}'; {plant}")
    look_and_remove(host)


def test_no_worktree_is_made_through_a_link(host, precious):
    host.clone("acme/api")
    (host.provision().directory / "acme").symlink_to(precious)
    with pytest.raises(CrewError, match="symbolic link"):
        host.provision("acme/api")


@pytest.mark.parametrize("repo", ["alpha", "alpha/api"])
def test_nor_through_one_that_appears_during_the_checkout(host, precious, repo):
    clone = host.clone(repo, setup="echo 'README filter=meanwhile' > .gitattributes")
    link = host.workspace().directory / "alpha"
    host.sh(clone, f"git config filter.meanwhile.smudge 'rm -rf {link}; ln -s {precious} {link}'")
    with pytest.raises(CrewError, match="Move it away"):
        host.provision(repo)
    host.remove(repos=[repo], force=True)
    assert len(host.sh(clone, "git worktree list").splitlines()) == 1


def test_no_reflog_is_written_through_a_link(host, precious):
    logs = host.clone() / ".git/logs/refs/heads/crew"
    logs.mkdir()
    (logs / "t-1").symlink_to(precious / "file")
    with pytest.raises(CrewError, match="symbolic link"):
        host.provision("alpha")


def test_a_repo_in_a_workspace_is_no_clone(host):
    host.settings.workspace.worktree_directory = str(host.base / "work")
    host.sh(host.provision().directory, "git init -q fake")
    with pytest.raises(CrewError, match="inside the worktree directory"):
        host.provision("work/t-1/fake")


def test_a_task_cannot_pass_off_another_tasks_git_folder_as_its_own(host):
    ours = host.worktree()
    theirs = host.provision("alpha", task="t:2")
    (ours / ".git").write_text((theirs.worktree("alpha") / ".git").read_text())
    host.remove(force=True)
    assert host.sh(theirs.worktree("alpha"), "git branch --show-current") == "crew/t-2"
    assert remove.preview(theirs, ["alpha"], force=False) == remove.RemovalPreview()


def test_a_branch_that_points_at_another_takes_only_itself(host):
    host.sh(host.worktree(), "git symbolic-ref refs/heads/crew/t-1 refs/heads/main")
    host.remove(force=True)
    assert host.sh(host.base / "alpha", "git branch --format='%(refname:short)'") == "main"


def test_a_marker_that_is_a_pipe_or_a_link_is_no_marker(host, precious):
    workspace = host.provision()
    path = workspace.directory / ".groundcrew/task.json"
    for plant in (os.mkfifo, lambda path: path.symlink_to(precious / "file")):
        path.unlink()
        plant(path)
        assert marker.read(workspace.directory) is None
        marker.write(workspace, ["alpha"])
        assert marker.read(workspace.directory).repos == ["alpha"]


def test_no_note_is_written_through_a_link(host, precious):
    workspace = host.provision()
    (workspace.directory / marker.NOTES).symlink_to(precious)
    with pytest.raises(CrewError, match="plain folder"):
        marker.write_note(workspace, "file", "text")
