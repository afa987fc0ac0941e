import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.workspace import attic


@pytest.mark.parametrize("then", [":", "git clone -q ../remotes/alpha"])
def test_without_its_clone_a_restore_says_where_the_work_is(host, then):
    host.sh(host.worktree(), "git commit -q --allow-empty -m work; touch draft")
    host.remove(force=True)
    host.sh(host.base, f"mv alpha moved; {then}")
    with pytest.raises(CrewError, match="Put that clone back") as refusal:
        host.restore()
    assert str(attic.entries()[0].folder) in str(refusal.value)
    assert not host.workspace().directory.exists()
    host.sh(host.base, "rm -rf alpha; mv moved alpha")
    host.restore()
    assert host.sh(host.workspace().worktree("alpha"), "git log -1 --format=%s") == "work"


def test_a_restore_points_to_what_an_earlier_run_saved(host):
    host.sh(host.worktree(), "git commit -q --allow-empty -m work")
    host.remove()
    host.sh(host.provision("alpha").worktree("alpha"), "touch .env")
    host.remove()
    host.restore()
    assert host.warnings() == ["earlier_entry"]
    assert attic.entries()[0].refs in str(host.lines)


def test_a_repo_that_was_made_in_a_tracked_folder_comes_back(host):
    worktree = host.worktree(setup="mkdir -p site/docs; touch site/docs/guide")
    host.sh(worktree / "site", "git init -q; git commit -q --allow-empty -m inner")
    host.remove()
    host.restore()
    assert host.sh(worktree / "site", "git log --format=%s") == "inner"
