"""The git of a merge, held to what the same by hand gives."""

import pytest
from msgspec.structs import replace

from groundcrew import git
from groundcrew.dispatch import bases
from groundcrew.foundation.errors import CrewError
from groundcrew.run.stacking import Base
from groundcrew.workspace import local_merges, remove
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.merging.default_branch import DefaultBranch, Moved
from groundcrew.workspace.merging.rebasing import Conflict, rebase

ADD = 'add() { echo "${2:-$1}" >> "$1"; git add -f "$1"; git commit -qm "${2:-$1}"; }; '
AMEND = "git commit -qa --amend --no-edit"


class Clone:
    def __init__(self, host, setup=":"):
        self.host, self.path = host, host.clone(setup=setup)
        self.common = self.path / ".git"

    def sh(self, script, cwd=None):
        return self.host.sh(cwd or self.path, ADD + script)

    def fork(self, work, main):
        script = f"git checkout -qb work; {work}; git checkout -q main; {main}"
        return self.sh(f"({script}) > /dev/null; git rev-parse work main").split()

    def default(self):
        return DefaultBranch(self.host.workspace(), "alpha", self.host.settings.git)

    def start_point(self):
        start = Clones(self.host.settings.git, self.host.base).start_point("alpha")
        return self.sh(f"git log -1 --format=%s {start}")


@pytest.fixture
def clone(host):
    return Clone(host)


def test_a_rebase_gives_what_git_does_signs_it_and_moves_nothing(host):
    clone = Clone(host, "mkdir d; echo 'log merge=union' > d/.gitattributes; echo 0 > d/log")
    head, onto = clone.fork(
        "add d/log a; add picked; git commit -q --allow-empty -m '#1'; git mv README é; add b",
        "add README more; git cherry-pick work~2; add d/log c",
    )
    clone.sh(
        "ssh-keygen -qt ed25519 -N '' -f ~/key; git config rebase.updateRefs true; "
        "git config -f ~/work user.email work@example.invalid; git branch side work~; "
        f"git config --global includeIf.gitdir:{clone.common}.path ~/work; "
        "git config gpg.format ssh; git config user.signingKey ~/key; git config commit.gpgSign 1"
    )
    refs = clone.sh("git for-each-ref")
    rebased = rebase(clone.common, head, onto)
    assert clone.sh("git for-each-ref") == refs
    log = "git log --format='%T %an %at %ce %B'"
    assert clone.sh(f"{log} {rebased}") == clone.sh(f"git rebase -q main work; {log} work")
    assert "SSH SIGNATURE" in clone.sh(f"git cat-file commit {rebased}")
    clone.sh("rm ~/key ~/key.pub")
    with pytest.raises(git.GitError, match="rebase failed"):
        rebase(clone.common, head, onto)


def test_no_hook_driver_or_filter_runs(host):
    clone = Clone(host, "echo 'README merge=own filter=own' > .gitattributes; seq 9 > README")
    head, onto = clone.fork("sed -i.bak 1d README; git commit -qam top", "add README")
    clone.sh(
        "printf '#!/bin/sh\\ntouch ~/ran\\n' > ~/run; chmod +x ~/run; mkdir -p .git/hooks; "
        "for key in merge.own.driver filter.own.smudge filter.own.clean; do "
        "git config $key ~/run; done; for hook in pre-rebase post-checkout post-merge "
        "reference-transaction; do cp ~/run .git/hooks/$hook; done"
    )
    assert rebase(clone.common, head, onto) == Conflict(["README"])
    assert not (host.root / "ran").exists()


def test_a_change_made_in_a_merge_commit_is_not_dropped(clone):
    merge = "git merge -q --no-commit main; add fix"
    head, onto = clone.fork(
        f"add a; git checkout -q main; add b; git checkout -q -; {merge}", "add c"
    )
    assert rebase(clone.common, head, onto) == Conflict(["fix"])


@pytest.mark.parametrize(
    ("where", "folder"),
    [
        (":", "alpha"),
        ("git checkout -qb other; git worktree add -q ../there main", "there"),
        ("git checkout -qb other", None),
        ("git checkout -qb other; git branch -qD main", None),
        ("git read-tree -mu work", "alpha"),  # as a kill leaves it
        ("git show work:new > new; rm README", "alpha"),  # and as Ctrl-C does
        ("git init -q --separate-git-dir ../../apart", "alpha"),
    ],
)
def test_the_branch_moves_with_its_checkout(host, clone, where, folder):
    head, _ = clone.fork("git rm -q README; add new", "touch notes")
    clone.sh(where)
    clone.default().advance(head)
    assert clone.sh("git rev-parse main; git status -s") == f"{head}\n?? notes"
    assert [path.parent.name for path in host.base.glob("*/new")] == [folder] * bool(folder)


@pytest.mark.parametrize(
    ("state", "complaint"),
    [
        ("echo mine > README", "dirty: README"),
        ("touch staged; git add staged", "dirty: staged"),
        ("echo mine > .env", "overwritten: .env"),
        ("echo mine > node_modules", "overwritten: node_modules"),
        ("git bisect start; git checkout -q --detach", "bisected"),
    ],
)
def test_a_checkout_that_is_in_use_is_left_alone(clone, state, complaint):
    head, _ = clone.fork("add .env; mkdir node_modules; add node_modules/a", state)
    look = "git rev-parse main; git status -s --ignored; cksum .git/index; cat .env || :"
    before = clone.sh(look)
    with pytest.raises(CrewError, match=complaint):
        clone.default().advance(head)
    assert clone.sh(look) == before


def test_a_branch_that_has_moved_stays_and_one_that_was_advanced_can_be_taken_back(clone):
    head, start = clone.fork("add new", ":")
    seen = clone.default()
    seen.advance(head)
    seen.take_back(head)
    assert clone.sh("git rev-parse main; git status -s") == start
    clone.sh("git commit -q --allow-empty -m mine")
    with pytest.raises(Moved):
        seen.advance(head)
    assert clone.sh("git log -1 --format=%s; git status -s") == "mine"


def test_tasks_start_from_a_merge_until_the_remote_has_it(host, clone):
    local_merges.note(clone.common, "main", clone.sh("add merged; git rev-parse HEAD; add mine"))
    assert clone.start_point() == "merged"
    clone.sh("add theirs", host.remote())
    assert clone.start_point() == "merged"
    assert host.warnings() == ["default_branch_diverged"]
    with pytest.raises(CrewError, match="each have commits"):
        clone.default()
    clone.sh("git pull -q --rebase")
    assert clone.start_point() == "mine"
    clone.sh("git push -q; add private")
    assert clone.start_point() == "mine"


@pytest.mark.parametrize(
    ("before", "afterwards", "saved"),
    [
        ("add a more; git rebase -q main", ":", None),
        (f"touch b; git add b; {AMEND}", ":", None),
        (f"echo new > a; {AMEND}", ":", "1 commit"),
        (f"touch b; git add b; {AMEND}; git rm -q a; {AMEND}", ":", "2 commits"),
        (":", "add later", "1 commit"),
        (":", f"echo new > a; {AMEND}", "1 commit"),
        (":", "add dropped; git reset -q --hard HEAD~", "1 commit"),
    ],
)
def test_only_what_a_merge_did_not_take_is_saved(host, clone, before, afterwards, saved):
    worktree = host.provision("alpha").worktree("alpha")
    clone.sh("add mine")
    head = clone.sh(f"add a; {before}; git rev-parse @", worktree)
    clone.sh(afterwards, worktree)
    workspace = replace(host.workspace(), merged=(("alpha", head),))
    saves = remove.preview(workspace, ["alpha"], force=False).saves
    assert saves == (saved and f"would save {saved} in alpha to the attic")


@pytest.mark.parametrize(
    ("history", "start"),
    [
        ("add delivered; git tag it; add added", "added"),
        ("add delivered; git tag it; git commit -q --amend -m amended", "amended"),
        ("add unchecked; git checkout -q HEAD~; add delivered; git tag it", "delivered"),
    ],
)
def test_a_chained_task_starts_from_no_branch_that_went_around_the_delivery(clone, history, start):
    base = Base("main", clone.sh(f"{history}; git rev-parse it"), follows_branch=True)
    commit = bases.commit_of(git.in_clone(clone.common, clone.path), base)
    assert clone.sh(f"git log -1 --format=%s {commit}") == start
