"""The observers that ask git and tmux, or watch a command."""

import shutil
import sys


def add_worktree(world, task, repo):
    place, branch = world.places.worktree(task, repo), world.places.branch(task)
    world.repos.git(world.places.clone(repo), "worktree", "add", "-b", branch, place)
    return place


def test_a_clone_is_clean_and_has_a_remote_of_its_own(bare):
    alpha, beta = bare.repos.clone("alpha"), bare.repos.clone("acme/my béta")
    bare.repos.commit_on(bare.repos.remote("acme/my béta"), "main", "upstream work")
    for clone in (alpha, beta):
        bare.repos.git(clone, "fetch")
        assert bare.git.dirt(clone) == []
    assert bare.git.subjects(alpha, "main..origin/HEAD") == []
    assert bare.git.subjects(beta, "main..origin/HEAD") == ["upstream work"]
    assert bare.git.clones() == ["acme/my béta", "alpha"]


def test_worktrees_and_branches_are_found_by_task(bare):
    bare.repos.clone("alpha")
    bare.repos.clone("beta")
    add_worktree(bare, "T-10", "alpha")
    place = add_worktree(bare, "T-1", "beta")
    assert bare.git.worktrees_of("T-1") == {"beta": "crew/fixture-t-1"}
    assert bare.git.clones_with_branch_of("T-1") == ["beta"]
    (place / "new.txt").touch()
    assert bare.git.dirt(place) == ["new.txt"]
    shutil.rmtree(place)
    assert bare.git.worktrees_of("T-1") == {"beta": "(folder missing)"}


def test_sessions_are_alive_exited_or_absent(bare):
    assert bare.tmux.sessions() == {}
    bare.tmux.start_for("T-10")
    assert (bare.tmux.state_of("T-10"), bare.tmux.state_of("T-1")) == ("alive", "absent")
    bare.tmux.run("set-option", "-g", "remain-on-exit", "on")
    bare.tmux.run("new-session", "-d", "-s", "crew-fixture-t-1", "true")
    bare.expect.equal("T-1", lambda: bare.tmux.state_of("T-1"), "exited")
    bare.tmux.kill_for("T-1")
    assert bare.tmux.sessions() == {"crew-fixture-t-10": True}


def test_the_screen_is_read_with_the_real_tmux_whatever_is_first_on_the_path(bare):
    bare.install("tmux", "#!/bin/sh\nexit 1")
    bare.tmux.run("new-session", "-d", "-s", "crew-fixture-t", "echo thinking; sleep 600")
    bare.expect.equal("the screen", lambda: bare.tmux.screen_of("T"), "thinking")


def test_a_request_to_the_outside_is_recorded_and_goes_no_further(bare):
    fetch = "import urllib.request; urllib.request.urlopen('https://forge.invalid/')"
    bare.crew.run(["-c", '"$0" -c "$1"', sys.executable, fetch], check=False)
    assert "403" in bare.output.text(stderr_only=True)
    assert bare.forge.requests[0].startswith("CONNECT forge.invalid:443")
