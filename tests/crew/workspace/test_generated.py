"""Which ignored files a removal keeps, and which it drops because a tool made them."""

import pytest

from groundcrew.workspace import attic


def test_what_is_ignored_is_moved_whatever_its_size_and_comes_back(host):
    worktree = host.worktree(setup="echo data >> .gitignore")
    host.sh(worktree, "mkdir -p data/empty; truncate -s 11M .env data/table")
    inodes = host.sh(worktree, "ls -i .env data/table")
    assert "2 ignored files" in host.remove().summary
    assert host.sh(attic.entries()[0].folder / "files/alpha", "ls -i .env data/table") == inodes
    host.restore()
    assert host.sh(worktree, "test -d data/empty; ls -i .env data/table") == inodes


def test_a_folder_that_only_the_users_settings_ignore_is_kept(host):
    host.sh(
        host.worktree(),
        "echo notes > ~/.gitignore; git config core.excludesFile '~/.gitignore'; "
        "mkdir -p notes/node_modules node_modules; touch notes/plan notes/node_modules/x",
    )
    assert "1 ignored file (alpha/notes/plan)" in host.remove().summary


def test_what_was_restored_is_not_taken_for_the_hooks(host):
    host.settings.workspace.prepare_worktree = "true"
    host.sh(host.worktree(), "echo mine > .env")
    host.remove()
    entry = attic.entries()[0]
    host.restore()
    attic.forget(entry)
    assert "alpha/.env" in host.remove().summary


@pytest.mark.parametrize(("then", "kept"), [(":", False), ("git -C dep branch mine", True)])
def test_a_repo_that_the_hook_cloned_is_dropped_or_kept_whole(host, then, kept):
    host.settings.workspace.prepare_worktree = f"git clone -q {host.remote()} dep"
    host.sh(host.worktree(setup="echo dep >> .gitignore"), then)
    assert bool(host.remove().summary) == kept
    assert bool(list(attic.home().rglob("dep/README"))) == kept


def test_a_tracked_folder_is_no_tools_whatever_its_name(host):
    setup = "echo .env > .gitignore; mkdir -p node_modules/ours; touch node_modules/ours/index.js"
    host.sh(host.worktree(setup=setup), "touch node_modules/ours/.env")
    assert "ours/.env" in host.remove().summary


def test_a_small_folder_that_the_repo_ignores_comes_back(host):
    worktree = host.worktree(setup="printf 'secrets/\\ntmp/\\n' >> .gitignore")
    host.sh(
        worktree,
        "mkdir secrets; echo token > secrets/.env; "
        "git init -q tmp/spike; git -C tmp/spike commit -q --allow-empty -m inner",
    )
    host.remove()
    host.restore()
    assert host.sh(worktree, "cat secrets/.env; git -C tmp/spike log --format=%s") == "token\ninner"


def test_ignored_folders_that_can_be_had_again_just_go(host):
    host.clone(setup="printf 'certs/\\ntools/\\n__pycache__/\\n' >> .gitignore")
    host.sh(host.base / "alpha", "mkdir certs; echo key > certs/dev; echo certs > .worktreeinclude")
    host.sh(
        host.provision("alpha").worktree("alpha"),
        "test -f certs/dev; mkdir -p tools/bin src/__pycache__; "
        "echo home = /usr > tools/pyvenv.cfg; touch tools/bin/python src/__pycache__/a.pyc",
    )
    assert host.remove().summary is None


def test_a_cache_that_ignores_itself_just_goes(host):
    tag = "echo Signature: 8a477f597d28d172789f06886806bc55 > CACHEDIR.TAG"
    host.sh(host.worktree(), f"mkdir .cache; cd .cache; echo '*' > .gitignore; {tag}; touch x")
    assert host.remove().summary is None
