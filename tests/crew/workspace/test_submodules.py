import pytest

from groundcrew.workspace import attic, observe


@pytest.fixture
def library(host):
    host.clone("lib")
    return host.worktree(setup=f"git submodule -q add 'file://{host.remote('lib')}' lib") / "lib"


def test_an_untouched_submodule_is_clean(host, library):
    assert (library / "README").exists()
    assert host.sh(library, "git rev-parse --show-toplevel") == str(library)
    assert host.sh(library.parent, "git status --porcelain") == ""
    assert host.remove().summary is None


def test_changes_in_a_submodule_come_back(host, library):
    host.sh(library, "echo x > README; echo secret > .env")
    assert host.facts().dirty == ["lib/README"]
    host.remove(force=True)
    host.restore()
    assert host.sh(library, "cat README .env") == "x\nsecret"


@pytest.mark.parametrize("then", [":", "git submodule -q deinit -f lib"])
def test_a_submodules_commits_are_kept(host, library, then):
    host.sh(library, "git commit -q --allow-empty -m inner")
    host.sh(library.parent, f"git commit -qam outer; {then}")
    host.remove()
    bundle = attic.entries()[0].folder / "extras/submodules/alpha/lib.bundle"
    assert "inner" in host.sh(host.root, f"git clone -q '{bundle}' back; git -C back log")


@pytest.mark.parametrize(
    "work",
    [
        "git commit -q --allow-empty -m inner; git -C .. submodule -q update",
        "echo 1 > README; git stash -qm inner; echo 2 > README; git stash -q",
    ],
)
def test_commits_that_only_a_submodules_reflog_knows_are_kept(host, library, work):
    host.sh(library, work)
    host.remove()
    bundle = attic.entries()[0].folder / "extras/submodules/alpha/lib.bundle"
    assert "inner" in host.sh(host.root, f"git clone -q '{bundle}' back; git -C back log --all")


def test_a_restored_submodule_gets_its_commits_as_the_docs_say(host, library):
    host.sh(library, "echo x > new; git add new; git commit -qm inner; git -C .. commit -qam outer")
    host.remove()
    bundle = attic.entries()[0].folder / "extras/submodules/alpha/lib.bundle"
    assert "git fetch" in host.restore().left_behind
    host.sh(library, f"git fetch -q '{bundle}'; git -C .. submodule -q update --force")
    assert host.sh(library, "cat new; git -C .. status --porcelain") == "x"


def test_a_version_that_was_only_staged_in_a_submodule_is_kept(host, library):
    host.sh(library, "echo staged > README; git add README; echo later > README")
    host.remove(force=True)
    assert (attic.entries()[0].folder / "extras/staged/alpha/lib/README").read_text() == "staged\n"


def test_files_where_a_submodule_is_not_checked_out_are_dirt(host, library):
    host.sh(library.parent, "git submodule -q deinit -f lib; touch lib/draft")
    with pytest.raises(observe.Dirty, match="lib/draft"):
        host.remove()


def test_submodules_that_an_agent_named_are_not_fetched(host, library):
    host.sh(library.parent, "git config -f .gitmodules submodule.lib.url ../x; git commit -qam url")
    host.remove(delete_branches=[])
    host.provision("alpha")
    assert host.warnings() == ["submodules_skipped"]
    assert list(library.iterdir()) == []
