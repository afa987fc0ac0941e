import errno
import itertools
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import msgspec
import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.workspace import attic, remove, save
from groundcrew.workspace.observe import Dirty

WORK = """
echo a > a; git add a; git commit -qm work
echo edited > README; rm .gitignore; echo new > new; echo doc > ../doc; ln -s nowhere ../link
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {
        str(path.relative_to(folder)): os.readlink(path) if path.is_symlink() else path.read_text()
        for path in files
        if path.name != ".git"
    }


def saved_subjects(host):
    return host.sh(host.base / "alpha", f"git log --format=%s --glob={attic.REFS}").split("\n")


def test_pushed_work_leaves_nothing_behind(host):
    host.sh(host.worktree(), "git commit -q --allow-empty -m work; git push -qu origin HEAD")
    assert host.remove() == remove.Removal(existed=True, summary=None)
    assert attic.entries() == []
    assert os.listdir(host.config.worktree_directory) == []
    assert "crew" not in host.sh(
        host.base / "alpha", "git branch; git worktree list; git config -l"
    )
    assert not host.remove().existed


@pytest.mark.parametrize(
    "change",
    [
        WORK,
        "rm README; mkdir README; echo inner > README/file",
        "rm -r docs; echo flat > docs",
        "rm -r docs; ln -s /etc docs",
        "git mv README RENAMED",
        "git checkout -q --detach; echo x > x; git add x; git commit -qm detached; echo y > x",
    ],
)
def test_a_forced_removal_can_be_undone(host, change):
    worktree = host.worktree(setup="mkdir docs; echo guide > docs/passwd")
    host.sh(worktree, change)
    before = contents(worktree.parent), host.sh(worktree, "git log --format=%H")
    host.remove(force=True, record=b"{}")
    assert not worktree.parent.exists()
    assert host.restore().record == b"{}"
    assert (contents(worktree.parent), host.sh(worktree, "git log --format=%H")) == before


def test_a_version_that_was_only_staged_is_kept(host):
    host.sh(host.worktree(), "echo staged > README; git add README; echo later > README")
    host.remove(force=True)
    assert "extras" in host.restore().left_behind
    assert (attic.entries()[0].folder / "extras/staged/alpha/README").read_text() == "staged\n"


@pytest.mark.parametrize("then", [":", "git gc -q"])
def test_a_repo_that_the_agent_made_is_kept_whole(host, then):
    worktree = host.worktree()
    host.sh(worktree, f"git init -q new; cd new; git commit -q --allow-empty -m inner; {then}")
    host.remove(force=True)
    host.restore()
    assert host.sh(worktree / "new", "git log --format=%s") == "inner"


def test_a_further_worktree_in_an_ignored_folder_counts(host):
    worktree = host.worktree()
    host.sh(worktree, "git worktree add -q --detach node_modules/side")
    host.sh(worktree / "node_modules/side", "git commit -q --allow-empty -m aside; touch draft")
    with pytest.raises(Dirty, match="side/draft"):
        host.remove()
    host.remove(force=True)
    assert "aside" in saved_subjects(host)
    assert len(host.sh(host.base / "alpha", "git worktree list").splitlines()) == 1


def test_a_worktree_that_is_moved_in_between_two_looks_counts(host):
    worktree = host.worktree()
    host.sh(worktree, f"git worktree add -q --detach {host.root}/side; touch {host.root}/side/new")
    assert remove.preview(host.workspace(), ["alpha"], force=False).refusal is None
    host.sh(worktree, f"mkdir node_modules; git worktree move {host.root}/side node_modules")
    with pytest.raises(Dirty, match="side/new"):
        host.remove()


def test_a_worktree_that_the_record_does_not_name_counts(host):
    host.sh(host.worktree(), "git commit -q --allow-empty -m work; touch draft")
    with pytest.raises(Dirty):
        host.remove(repos=[])
    host.remove(repos=[], force=True)
    assert "work" in saved_subjects(host)


def test_two_tasks_do_not_count_on_each_other_to_keep_a_commit(host):
    host.sh(host.worktree(), "git commit -q --allow-empty -m work; git branch crew/t-2")
    host.remove()
    assert "work" in saved_subjects(host)


def test_folders_are_moved_back_if_one_cannot_be_moved(host, monkeypatch):
    worktree, rename = host.worktree(setup="printf 'a\\nb\\n' >> .gitignore"), os.rename
    host.sh(worktree, "mkdir a b; echo 1 > a/one; echo 2 > b/two")
    before = contents(worktree.parent)

    def failing(source, target):
        if source == worktree / "b":
            raise OSError(errno.ENOSPC, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(os, "rename", failing)
    with pytest.raises(CrewError, match="Make room"):
        host.remove()
    assert (contents(worktree.parent), attic.entries()) == (before, [])


@pytest.mark.parametrize("beside", ["data", "data/node_modules"])
def test_a_folder_that_is_made_again_after_a_failed_removal_replaces_nothing(host, beside):
    worktree = host.worktree(setup="echo data >> .gitignore")
    host.sh(worktree, "mkdir data; echo early > data/table")
    with denied(remove, "_delete"):
        host.remove()
    host.sh(worktree, f"mkdir -p {beside}; echo late > data/table")
    host.remove()
    assert {path.read_text() for path in attic.home().rglob("table")} == {"early\n", "late\n"}


def test_a_restore_that_failed_can_be_run_again(host):
    host.sh(host.worktree(), WORK)
    before = contents(host.workspace().directory)
    host.remove(force=True, delete_branches=[])
    host.sh(host.base / "alpha", "git switch -q crew/t-1")
    with pytest.raises(CrewError, match="Switch that checkout"):
        host.restore()
    host.sh(host.base / "alpha", "git switch -q main")
    host.restore()
    assert contents(host.workspace().directory) == before
    with pytest.raises(CrewError, match="has a workspace again"):
        host.restore()


def test_a_broken_worktree_is_kept_whole(host):
    host.sh(host.worktree(), 'echo x > README; echo junk > "$(git rev-parse --git-path index)"')
    with pytest.raises(Dirty):
        host.remove()
    host.remove(force=True)
    assert (attic.entries()[0].folder / "files/alpha/README").read_text() == "x\n"


def test_the_files_outlive_a_clone_that_was_deleted(host):
    host.sh(host.worktree(), f"echo x > draft; rm -rf '{host.base}/alpha'")
    with pytest.raises(Dirty, match="not a worktree"):
        host.remove()
    host.remove(force=True)
    assert (attic.entries()[0].folder / "files/alpha/draft").exists()


def test_a_restored_worktree_is_not_joined_to_one_of_the_users(host):
    worktree = host.worktree()
    host.sh(worktree, 'echo x > draft; rm -r "$(git rev-parse --git-dir)"')
    host.remove(force=True)
    # Git gives it the name that the task's worktree had.
    host.sh(host.base / "alpha", "git worktree add -q -b mine ../../mine/alpha")
    host.restore()
    assert host.sh(worktree, "git branch --show-current; cat draft") == "crew/t-1\nx"


def test_the_users_unmounted_worktree_stays_registered(host):
    host.worktree()
    host.sh(host.base / "alpha", "git worktree add -q ../../disk; mv ../../disk ../../unplugged")
    host.remove()
    assert "disk" in host.sh(host.base / "alpha", "git worktree list")


def test_nothing_is_deleted_if_the_attic_cannot_be_written(host):
    worktree = host.worktree()
    host.sh(worktree, WORK)
    before = contents(worktree.parent)
    attic.home().touch()
    with pytest.raises(CrewError, match="cannot remove"):
        host.remove(force=True)
    assert contents(worktree.parent) == before


@pytest.mark.parametrize("name", ["precious", "t-1"])
def test_only_the_tasks_own_folder_is_removed(host, name):
    host.sh(host.root, f"mkdir {name}; touch {name}/file")
    elsewhere = msgspec.structs.replace(host.workspace(), directory=host.root / name)
    with pytest.raises(CrewError, match="refusing"):
        remove.remove(elsewhere, [], force=True)
    assert (host.root / name / "file").exists()


def test_a_workspace_from_an_earlier_config_is_removed(host):
    host.worktree()
    moved = msgspec.structs.replace(host.workspace(), worktree_directory=host.root / "new")
    remove.remove(moved, ["alpha"], force=False)
    assert not moved.directory.exists()


def test_the_last_look_is_taken_only_if_the_workspace_goes(host):
    host.sh(host.worktree(), "echo new > new")
    seen = []
    with pytest.raises(Dirty):
        host.remove(last_look=lambda _: seen.append("refused"))
    host.remove(force=True, last_look=lambda _: seen.extend(host.facts().dirty))
    assert seen == ["new"]


@pytest.mark.parametrize(
    ("then", "reused"),
    [("true", True), ("git checkout -q --detach", True), ("echo more >> new", False)],
)
def test_the_survey_of_a_clean_worktree_stands_in_for_a_second_look(host, then, reused):
    host.sh(host.worktree(), f"echo new > new && git add new && git commit -qm new && {then}")
    expected, seen = host.facts(), []
    host.remove(force=True, last_look=lambda it: seen.extend([it, host.facts(searched=it.clean)]))
    assert ("alpha" in seen[0].clean, seen[1]) == (reused, expected)
    assert expected.changed == ["new"]


def test_a_preview_changes_nothing(host):
    host.sh(host.worktree(), WORK)
    before = contents(host.workspace().directory)
    assert "dirty" in remove.preview(host.workspace(), ["alpha"], force=False).refusal
    forced = remove.preview(host.workspace(), ["alpha"], force=True)
    assert forced.refusal is None
    assert "1 commit in alpha" in forced.saves
    assert contents(host.workspace().directory) == before
    assert attic.entries() == []


def test_restore_does_not_move_a_branch_that_has_gone_on(host):
    host.sh(host.worktree(), WORK)
    host.remove(force=True)
    host.sh(host.base / "alpha", "git branch crew/t-1")
    with pytest.raises(CrewError, match="has moved"):
        host.restore()
    assert not host.workspace().directory.exists()


def test_restore_puts_saved_files_over_the_hooks_even_if_it_fails(host):
    host.sh(host.worktree(), "echo mine > .env")
    host.remove()
    host.settings.workspace.prepare_worktree = "echo example > .env; false"
    host.restore()
    assert (host.workspace().worktree("alpha") / ".env").read_text() == "mine\n"
    assert host.warnings() == ["hook_failed"]


def test_forgetting_takes_the_refs_too(host):
    host.sh(host.worktree(), WORK)
    host.remove(force=True)
    attic.forget(attic.entries()[0])
    assert os.listdir(attic.home()) == []
    assert host.sh(host.base / "alpha", f"git for-each-ref {attic.REFS}") == ""


@contextmanager
def denied(owner, name):
    denial = PermissionError(13, "Permission denied")
    with (
        mock.patch.object(owner, name, side_effect=denial),
        pytest.raises(CrewError, match="denied"),
    ):
        yield


def test_a_save_that_failed_leaves_nothing_to_be_restored_over_later_work(host):
    worktree = host.worktree()
    host.sh(worktree, "echo early > README")
    with denied(save, "_flush"):
        host.remove(force=True)
    host.sh(worktree, "echo late > README; git commit -qam late")
    host.remove()
    host.restore()
    assert (worktree / "README").read_text() == "late\n"


def test_commits_of_a_removal_that_failed_late_are_not_forgotten(host):
    worktree = host.worktree()
    host.sh(worktree, "git commit -q --allow-empty -m early")
    with denied(Path, "rmdir"):
        host.remove()
    host.provision("alpha")
    host.sh(worktree, "git commit -q --allow-empty -m late")
    host.remove()
    assert "other commits" in host.restore().left_behind


class Killed(BaseException):
    pass


def test_a_removal_that_dies_at_any_change_to_a_file_can_be_run_again(host, monkeypatch):
    """The crash scenarios stop crew around its child processes. This stops it in between."""
    worktree = host.worktree()
    host.sh(worktree, WORK)
    before = contents(worktree.parent)
    host.sh(host.root, "cp -a code pristine")

    def dying(call):
        def wrapper(*arguments, **options):
            if next(calls) >= last:
                raise Killed
            return call(*arguments, **options)

        return wrapper

    for last in itertools.count():
        calls = itertools.count()
        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "rmdir", "chmod", "symlink"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                host.remove(force=True)
                break
            except Killed:
                pass
        host.remove(force=True)
        assert len(attic.entries()) == 1
        assert not list((host.base / "alpha/.git").glob(".groundcrew*"))
        host.restore()
        assert contents(worktree.parent) == before, f"after dying at change {last}"
        subprocess.run("rm -rf code .local; cp -a pristine code", shell=True, cwd=host.root)
    assert last > 10
