"""Each fault that is foreseen is one that the launch would really meet."""

import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.workspace.faults import CloneCheck

BROKEN_CONFIG = "mkdir -p .groundcrew; echo '{' > .groundcrew/config.json"


def fault(host):
    check = CloneCheck(host.base / "alpha", host.settings.git)
    return check.fault(host.workspace(), "alpha")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("git branch crew; git pack-refs --all", 'branch "crew"'),
        ("git branch crew/t-1/more", 'branch "crew/t-1/more"'),
        ("mkdir .git/refs/heads/crew; touch .git/refs/heads/crew/t-1.lock", "t-1.lock"),
        ("git worktree add -qb crew/t-1 ../mine", "code/mine"),
        ("echo [ >> .git/config", "bad config"),
        ("git config core.repositoryformatversion 9", "version"),
        ("echo junk >> .git/packed-refs", "packed-refs"),
        ("rm -r .git/objects", "not a git repository"),
        ("touch .git/worktrees", "worktrees"),
        (BROKEN_CONFIG, "config.json"),
    ],
)
def test_a_fault_is_foreseen(host, script, words):
    host.sh(host.clone(), script)
    assert words in fault(host)
    with pytest.raises((CrewError, OSError)):
        host.provision("alpha")


@pytest.mark.parametrize(
    "script", ["git branch crew/t-1", "git branch crew/t-10/x; git branch crewmate", BROKEN_CONFIG]
)
def test_what_only_looks_like_one_is_none(host, script):
    committed = "mkdir .groundcrew; echo '{}' > .groundcrew/config.json"
    host.sh(host.clone(setup=committed), script)
    assert fault(host) is None
    host.provision("alpha")
