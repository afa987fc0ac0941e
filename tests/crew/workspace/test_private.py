"""Private repositories where no scenario can go: on macOS, without hard links, and at random.

Seatbelt cannot run here. So git runs unconfined, by the paths that it would have on macOS.
"""

import errno
import hashlib
import os
import random

import pytest

from groundcrew.git import snapshot
from groundcrew.sandbox.git import access, shared, worktrees
from groundcrew.sandbox.policy import Policy
from groundcrew.sandbox.runners import runner, seatbelt
from groundcrew.workspace import at_once, attic, repos


@pytest.fixture(autouse=True)
def macos(monkeypatch):
    monkeypatch.setattr(runner, "HAS_NAMESPACES", False)
    monkeypatch.setattr(runner, "command", lambda policy: ["/usr/bin/env"])


def checkout(host):
    return repos.git_folders(host.workspace(), "alpha")


def work(host, script):
    private = worktrees.prepare(checkout(host), host.settings.git)
    host.sh(private.worktree, script)
    shared.hand_in(checkout(host), host.settings.git)
    access.point_back(private)
    return private


def test_the_git_files_name_the_private_repository_only_while_an_agent_works(host):
    host.clone("lib")
    worktree = host.worktree(setup=f"git submodule -q add 'file://{host.remote('lib')}' lib")
    commit = "git commit -q --allow-empty -am"
    work(host, f"git branch own; cd lib; git tag own; {commit} inner; cd ..; {commit} outer")
    assert host.sh(worktree, "git log -1 --format=%s; git branch -l own") == "outer"
    assert host.sh(worktree / "lib", "git log -1 --format=%s; git tag") == "inner"
    assert host.facts().dirty == []


def test_a_look_at_many_goes_by_the_agents_own_index(host):
    host.worktree()
    for script, dirty in (
        ("echo more >> README; git commit -qam more", []),
        ("git rm -q --cached README", ["README", "README"]),
    ):
        work(host, script)
        [seen] = at_once.observe_all([(host.workspace(), "alpha")], host.settings.git)
        assert (len(seen.commits), seen.dirty) == (1, dirty)
        assert seen == host.facts()


@pytest.mark.parametrize("then", [":", "git pack-refs --all; rm -rf .git/refs/groundcrew"])
def test_a_commit_that_only_the_sandboxs_refs_hold_is_saved(host, then):
    host.worktree()
    stray = "$(git commit-tree -p HEAD -m stray HEAD^{tree})"
    ref = "refs/groundcrew/sandbox/t-1/work/stray"
    host.sh(host.base / "alpha", f"git update-ref {ref} {stray}; {then}")
    assert "saved 1 commit" in host.remove().summary


def test_seatbelt_keeps_an_agent_from_what_steers_git_and_from_the_clone(host):
    host.worktree()
    private = work(host, ":")
    grants = access.grants(checkout(host), host.root / "kit")
    rules = seatbelt.profile(Policy(grants=grants, cwd="/")).splitlines()

    def is_writable(path):
        subpaths = tuple(f'file-write* (subpath "{folder}"))' for folder in (path, *path.parents))
        covering = [rule for rule in rules if rule.endswith(subpaths)]
        return bool(covering) and covering[-1].startswith("(allow")

    assert is_writable(private.folder / "refs/heads/own")
    assert is_writable(private.worktree / "README")
    for name in ("config", "config.worktree", "commondir", "hooks/pre-commit"):
        assert not is_writable(private.folder / name)
    for path in (private.worktree / ".git", private.borrowed, private.admin, private.common):
        assert not is_writable(path)


@pytest.mark.parametrize("why", [errno.EXDEV, errno.EPERM])
def test_a_stash_reaches_the_attic_whole_without_hard_links(host, monkeypatch, why):
    def refuse(*_):
        raise OSError(why, os.strerror(why))

    host.worktree()
    monkeypatch.setattr(snapshot.os, "link", refuse)
    private = work(host, "echo idea > README; git stash -q")
    assert private.borrowed.is_relative_to(private.common) == (why == errno.EXDEV)
    host.remove()
    assert not private.borrowed_in_clone.parent.exists()
    host.sh(host.base, "rm -rf alpha")
    saved = attic.entries()[0].folder / "repositories/alpha.git"
    assert host.sh(saved, "git fsck; git show stash:README") == "idea"


def test_an_lfs_file_is_copied_only_if_it_is_what_its_name_says(host):
    def path(text):
        name = hashlib.sha256(f"{text}\n".encode()).hexdigest()
        return f"lfs/objects/{name[:2]}/{name[2:4]}/{name}"

    host.worktree()
    (host.root / "secret").write_text("linked\n")
    script = f"""
        git commit -q --allow-empty -m lfs; cd "$(git rev-parse --git-dir)"
        mkdir -p $(dirname {path("true")} {path("false")} {path("linked")})
        echo true > {path("true")}; echo forged > {path("false")}; ln -s ~/secret {path("linked")}
    """
    common = work(host, script).common
    copied = [file for file in (common / "lfs").rglob("*") if file.is_file()]
    assert copied == [common / path("true")]


@pytest.mark.parametrize("name", ["agreed.json", "given.json"])
def test_a_torn_note_costs_no_commit_of_either_side(host, name):
    worktree = host.worktree()
    private = work(host, "git commit -q --allow-empty -m first")
    host.sh(worktree, "git commit -q --allow-empty -m reviewed")
    (private.home / name).write_text("{")
    work(host, "git commit -q --allow-empty -m second")
    facts = host.facts()
    assert [commit.subject for commit in facts.commits] == ["second", "reviewed", "first"]
    assert (facts.unsynced, facts.dirty) == (None, [])


@pytest.mark.parametrize("seed", range(2))
def test_no_order_of_commits_on_the_two_sides_loses_one(host, seed):
    host.worktree()
    private, chance, made = work(host, ":"), random.Random(seed), set()
    agent = f"export GIT_DIR='{private.folder}'"
    for name in (f"c{number}" for number in range(20)):
        commit = f"touch {name}; git add {name}; git commit -qm {name}"
        moves = [commit, f"{agent}; {commit}"] * 2 + [f"{agent}; git switch -qc {name}"]
        moves.append(f"{agent}; git switch -qf crew/t-1")
        host.sh(private.worktree, move := chance.choice(moves))
        made |= {name} if commit in move else set()
        if chance.random() < 0.6:
            shared.keep_in_step(private, host.settings.git)
    shared.keep_in_step(private, host.settings.git)
    assert private.agreed().failures == 0
    head = "git rev-parse HEAD"
    assert host.sh(private.worktree, head) == host.sh(private.worktree, f"{agent}; {head}")
    assert host.sh(private.worktree, "git fsck --no-dangling; git diff --cached --stat") == ""

    host.remove(force=True)
    holders = [private.common, *attic.home().glob("*/*/repositories/alpha.git")]
    kept = {name for git in holders for name in host.sh(git, "git log --all --format=%s").split()}
    assert made - kept == set()
