import os

import msgspec
import pytest

from groundcrew.workspace import observe


def test_changes_count_from_where_the_branch_left_the_default(host):
    worktree = host.worktree()
    host.sh(host.remote(), "seq 9 > theirs; git add .; git commit -qm theirs")
    host.sh(worktree, "git fetch -q; seq 3 > a; git add a; git commit -qm one")
    host.sh(worktree, "echo bye > README; touch new .gitignore")
    facts = host.facts()
    assert [commit.subject for commit in facts.commits] == ["one"]
    assert (facts.changed, facts.added, facts.removed) == (["README", "a", "new"], 4, 1)
    patch = observe.diff(host.workspace(), "alpha", host.settings.git)
    assert "+bye" in patch
    assert "diff --git a/new b/new\nnew file" in patch
    assert "theirs" not in patch
    assert ".gitignore" not in patch


def test_looking_leaves_the_index_alone(host):
    worktree = host.worktree()
    index = host.base / "alpha/.git/worktrees/alpha/index"
    host.sh(worktree, "touch -d yesterday README; touch new")
    before = index.stat()
    host.facts()
    observe.diff(host.workspace(), "alpha", host.settings.git)
    with pytest.raises(observe.Dirty):
        observe.require_clean(host.workspace(), ["alpha"])
    assert (index.stat().st_ino, index.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_names_and_subjects_that_are_not_text_can_be_stored(host):
    worktree = host.worktree()
    (worktree / os.fsdecode(b"caf\xe9")).touch()
    host.sh(worktree, "git commit -q --allow-empty --allow-empty-message -m ''")
    facts = host.facts()
    assert len(facts.commits) == 1
    assert msgspec.json.decode(msgspec.json.encode(facts))["dirty"] == ["caf\ufffd"]
    assert host.remove(force=True).summary.encode()
    host.restore()
    assert b"caf\xe9" in os.listdir(os.fsencode(worktree))


def test_a_check_that_fails_is_not_clean(host):
    host.sh(host.worktree(), 'echo junk > "$(git rev-parse --git-path index)"')
    assert "index" in host.facts().unknown
    with pytest.raises(observe.Dirty, match="may be dirty"):
        observe.require_clean(host.workspace(), ["alpha"])


@pytest.mark.parametrize(
    "hide",
    [
        "git update-index --assume-unchanged README",
        "git update-index --skip-worktree README",
        "git config core.splitIndex true; git update-index --split-index --skip-worktree README",
    ],
)
def test_a_marked_file_is_dirty_only_once_it_has_changed(host, hide):
    worktree = host.worktree()
    host.sh(worktree, hide)
    observe.require_clean(host.workspace(), ["alpha"])
    host.sh(worktree, "echo more >> README")
    with pytest.raises(observe.Dirty, match="alpha/README"):
        observe.require_clean(host.workspace(), ["alpha"])


def test_a_long_list_of_files_is_cut_short(host):
    host.sh(host.worktree(), "touch $(seq 100 124)")
    with pytest.raises(observe.Dirty, match=r"alpha/119 and 5 more\.$"):
        observe.require_clean(host.workspace(), ["alpha"])


def test_repos_are_found_without_a_record(host):
    host.clone("alpha")
    host.clone("acme/api")
    workspace = host.provision("alpha", "acme/api")
    host.sh(workspace.directory, "mkdir notes acme/drafts")
    assert observe.repos_in(workspace) == ["acme/api", "alpha"]
    [(folder, marker)] = observe.find_workspaces(host.config)
    assert (folder, marker.task_id) == (workspace.directory, "t:1")
