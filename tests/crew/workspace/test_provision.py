import os
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.workspace import repos
from groundcrew.workspace.clones import Clones


def test_many_tasks_share_one_fetch(host):
    host.clone()
    clones = Clones(host.settings.git, host.base)
    workspaces = [host.workspace(f"t:{number}") for number in range(12)]
    map_parallel(lambda it: host.provisioner(it, clones).provision(["alpha"]), workspaces, limit=12)
    assert all((it.worktree("alpha") / "README").exists() for it in workspaces)
    assert [line["event"] for line in host.lines].count("fetch_started") == 1


def test_a_worktree_whose_folder_has_gone_is_found_by_a_later_admission(host):
    host.clone()
    clones, later = Clones(host.settings.git, host.base), host.workspace("t:2")
    host.provisioner(host.workspace(), clones).provision(["alpha"])
    host.provision("alpha", task="t:2")
    host.sh(later.directory, "rm -rf alpha")
    clones.forget_worktrees()
    host.provisioner(later, clones).provision(["alpha"])
    assert len(os.listdir(host.base / "alpha/.git/worktrees")) == 2
    assert (later.worktree("alpha") / "README").exists()


def test_git_would_have_registered_the_worktree_in_the_same_way(host):
    ours = host.worktree()
    clone, theirs = host.base / "alpha", host.root / "alpha"
    host.sh(clone, f"git worktree add -q --no-checkout -b crew/by-git '{theirs}'")
    for name in set(os.listdir(clone / ".git/worktrees/alpha1")) - {"logs", "refs"}:
        text = (clone / ".git/worktrees/alpha1" / name).read_text()
        expected = text.replace(str(theirs), str(ours)).replace("by-git", "t-1")
        assert (clone / ".git/worktrees/alpha" / name).read_text() == expected
    assert host.sh(clone, "git worktree repair 2>&1; git worktree prune -nv 2>&1; git fsck") == ""


def test_the_task_branch_does_not_track_the_default_branch(host):
    worktree = host.worktree()
    assert host.sh(worktree, "git for-each-ref --format='%(upstream)' refs/heads/crew") == ""


def test_follows_a_default_branch_that_was_renamed(host):
    host.clone(branch="master")
    host.sh(host.remote(), "git branch -m main; git commit -q --allow-empty -m renamed")
    worktree = host.provision("alpha").worktree("alpha")
    assert host.sh(worktree, "git log -1 --format=%s") == "renamed"
    assert host.facts().commits == []


def test_asks_for_a_default_branch_that_the_clone_was_never_told(host):
    clone = host.clone(branch="develop")
    host.sh(clone, "git remote set-head origin -d; git checkout -qb main")
    host.sh(clone, "git commit -q --allow-empty -m mine")
    assert host.sh(host.provision("alpha").worktree("alpha"), "git log --format=%s") == "first"


def test_a_configured_default_branch_that_a_repo_lacks_is_a_warning(host):
    host.settings.git.default_branch = "main"
    assert (host.worktree(branch="master") / "README").exists()
    assert host.warnings() == ["default_branch_missing"]


def test_a_packed_branch_is_reused(host):
    clone = host.clone()
    host.sh(clone, "git switch -qc crew/t-1; git commit -q --allow-empty -m old; git switch -q -")
    host.sh(clone, "git pack-refs --all")
    host.provision("alpha")
    assert [commit.subject for commit in host.facts().commits] == ["old"]


def test_a_finished_worktree_is_not_prepared_again(host):
    host.settings.workspace.prepare_worktree = "echo ran >> ../hook"
    worktree = host.worktree()
    host.provision("alpha")
    assert (worktree.parent / "hook").read_text() == "ran\n"
    assert "locked" not in host.sh(worktree, "git worktree list")


@pytest.mark.parametrize("failing", ["hook", "checkout"])
def test_an_unfinished_worktree_is_finished(host, failing):
    clone = host.clone(setup="echo 'README filter=broken' > .gitattributes")
    host.settings.workspace.prepare_worktree = "false"
    host.sh(clone, "git config filter.broken.smudge false")
    host.sh(clone, f"git config filter.broken.required {failing == 'checkout'}")
    with pytest.raises(CrewError, match="hook" if failing == "hook" else "cannot check out"):
        host.provision("alpha")
    host.sh(clone, "git config filter.broken.required false")
    host.settings.workspace.prepare_worktree = "cp README ../hook"
    assert (host.provision("alpha").directory / "hook").read_text() == "hello\n"
    assert host.facts().dirty == []
    assert len(host.sh(clone, "git worktree list").splitlines()) == 2


def test_a_remote_that_wants_a_password_gets_no_prompt(host, monkeypatch):
    class Guarded(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    clone = host.clone()
    host.sh(host.root, f"printf '#!/bin/sh\\ntouch {host.root}/asked' > ask; chmod +x ask")
    monkeypatch.setenv("GIT_ASKPASS", str(host.root / "ask"))
    monkeypatch.setenv("SSH_ASKPASS", str(host.root / "ask"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Guarded) as server:
        Job(lambda: server.serve_forever(0.01))
        host.sh(clone, f"git remote set-url origin http://127.0.0.1:{server.server_port}/alpha")
        host.provision("alpha")
        server.shutdown()
    assert any("prompts disabled" in line.get("msg", "") for line in host.lines)
    assert not (host.root / "asked").exists()


def test_a_worktree_that_was_deleted_by_hand_is_made_again(host):
    worktree = host.worktree()
    host.sh(worktree, "git commit -q --allow-empty -m kept; cd ..; rm -rf alpha")
    host.provision("alpha")
    assert [commit.subject for commit in host.facts().commits] == ["kept"]


def test_a_folder_in_the_way_is_left_alone(host):
    host.clone()
    host.sh(host.provision().directory, "mkdir alpha; echo mine > alpha/notes")
    with pytest.raises(CrewError, match="in the way"):
        host.provision("alpha")
    host.remove(force=True, keep_folder=True)
    assert (host.workspace().worktree("alpha") / "notes").exists()


def test_one_repo_inside_another_is_refused(host):
    host.clone("alpha")
    host.clone("alpha/inner")
    with pytest.raises(CrewError, match="lies inside"):
        host.provision("alpha", "alpha/inner")


def test_a_sparse_clone_gives_a_sparse_worktree_that_is_clean(host):
    clone = host.clone(setup="mkdir in out; touch in/a out/b")
    host.sh(clone, "git sparse-checkout set in")
    worktree = host.provision("alpha").worktree("alpha")
    assert (worktree / "in/a").exists()
    assert not (worktree / "out").exists()
    assert host.remove().summary is None


def test_a_clone_with_its_git_folder_elsewhere(host):
    host.sh(host.clone(), "git init -q --separate-git-dir ../../elsewhere.git")
    host.sh(host.provision("alpha").worktree("alpha"), "git commit -q --allow-empty -m work")
    assert "1 commit" in host.remove().summary


def test_inherited_git_variables_aim_at_nothing(host, monkeypatch):
    host.clone()
    other = host.clone("other")
    before = (other / ".git/index").read_bytes()
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(other / ".git"))
        patch.setenv("GIT_WORK_TREE", str(other))
        patch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
        patch.setenv("GIT_OBJECT_DIRECTORY", str(other / ".git/objects"))
        worktree = host.provision("alpha").worktree("alpha")
        (worktree / "new").touch()
        assert host.facts().dirty == ["new"]
    assert (other / ".git/index").read_bytes() == before


@pytest.mark.parametrize(
    "name", ["", ".", "..", "../x", "a/../b", "/etc", "a/", "a//b", "a\nb", "a\0", "x" * 300]
)
def test_names_that_are_no_path_below_the_base(name):
    assert repos.name_problem(name)


@pytest.mark.parametrize("name", [".groundcrew/worktrees/t-1/a", ".GroundCrew", "a/.git"])
def test_names_of_crews_and_gits_own_folders(name):
    assert repos.name_problem(name)


@pytest.mark.parametrize("name", ["alpha", "acme/api", "café au lait", "a..b", ".github", "-x"])
def test_ordinary_names(host, name):
    assert repos.name_problem(name) is None
    os.renames(host.clone("original"), host.base / name)
    host.provision(name)
    assert host.facts(name).branch == "crew/t-1"
