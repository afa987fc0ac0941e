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
