"""Delivered work is merged, picked and reverted with real git, as people do it.

`make test` tries one random history; `make test-long` hundreds.
"""

import random

import pytest

from groundcrew.foundation import process
from groundcrew.workspace.standing import look, remote
from groundcrew.workspace.standing.model import Delivered

TOOLS = """
put() { sed -i "$2s/.*/$3/" "$1"; git commit -qam "$3"; }
add() { echo "$2" > "$1"; git add "$1"; git commit -qm "$2"; }
squash() { git merge -q --squash crew/t; git commit -qm Squashed; }
merge() { git merge -q --no-ff --no-edit crew/t; }
pick() { git cherry-pick "$@"; }
undo() { git revert --no-edit "$@"; }
on_branch() { git checkout -q crew/t; "$@"; git checkout -q main; }
"""
WORK = "put a 5 one; add new two; put b 5 three"
PICK_ALL = "add other x; pick main..crew/t"


class Repo:
    def __init__(self, host):
        self.host = host
        self.clone = host.clone(setup="seq 100 130 > a; seq 200 230 > b")

    def sh(self, script):
        return self.host.sh(self.clone, TOOLS + script)

    def deliver(self, work=WORK, branch="crew/t"):
        self.sh(f"git checkout -qb {branch}; {work}; git checkout -q main")
        return Delivered(branch, *self.sh(f"git rev-parse {branch} main").split())

    def standings(self, *deliveries):
        return look.standings("alpha", self.clone / ".git", self.host.settings.git, deliveries)

    def after(self, script, work=WORK):
        delivered = self.deliver(work)
        self.sh(script)
        return self.standings(delivered)[0]


@pytest.fixture
def repo(host):
    return Repo(host)


@pytest.mark.parametrize(
    ("script", "state"),
    [
        ("git merge -q crew/t; put a 5 later", "merged"),
        ("merge; put a 5 later; git mv new renamed; git commit -qm Moved", "merged"),
        ("put a 20 before; squash; put a 5 later; put b 6 beside", "merged"),
        (f"{PICK_ALL}; put new 1 later; git branch -qD crew/t", "merged"),
        ("squash; undo HEAD; undo HEAD", "merged"),
        ("squash; git branch -f crew/t main", "merged"),
        ("put a 5 x; on_branch git rebase -q -X theirs main; put a 5 y", "conflict"),
        ("put a 5 x; on_branch git rebase -q -X theirs main; git merge -q crew/t", "merged"),
        ("put a 5 x; git merge -q --no-edit -X ours crew/t", "merged"),
        ("add other x; pick crew/t~2 crew/t~", "open"),
        ("add other x; pick crew/t; git branch -f crew/t main", "open"),
        ("git merge -q crew/t~", "open"),
        ("merge; on_branch add more x", "open"),
        ("squash; on_branch add more x", "open"),
        ("on_branch git reset -q --hard HEAD~; squash", "open"),
        ("git merge -q --no-edit -s ours crew/t", "reverted"),
        ("git merge -q crew/t; undo HEAD~2", "reverted"),
        ("merge; undo -m 1 HEAD", "reverted"),
        ("git merge -q crew/t~2; undo HEAD; squash", "reverted"),
        ("git merge -q crew/t~2; add other x; squash", "merged"),
        ("squash; undo HEAD; put a 5 later; put b 5 too; add new again", "reverted"),
        (f"{PICK_ALL}; undo HEAD~", "reverted"),
    ],
)
def test_only_work_that_is_all_there_is_merged(repo, script, state):
    assert repo.after(script).state == state


def test_a_revert_that_met_a_conflict_is_known_by_its_message(repo):
    script = "squash; put a 5 later; undo HEAD~ || { seq 3 > a; git commit -qa --no-edit; }"
    assert repo.after(script, work="put a 5 one").state == "reverted"


@pytest.mark.parametrize(("line", "state"), [("put a 20 119", "reverted"), (":", "merged")])
def test_a_rewritten_line_does_not_hide_one_that_was_put_back_in_its_file(repo, line, state):
    script = f"squash; put a 5 later; {line}"
    assert repo.after(script, work="put a 5 one; put a 20 two").state == state


def test_work_whose_start_is_not_on_record_is_not_merged_if_a_revert_may_be_of_it(repo):
    delivered = Delivered("crew/t", repo.deliver().commit)
    repo.sh("git merge -q crew/t; add other x; undo HEAD")
    assert repo.standings(delivered)[0].state == "merged"
    repo.sh("undo crew/t~2")
    assert repo.standings(delivered)[0].state == "unknown"


@pytest.mark.parametrize("work", [":", "git commit -q --allow-empty -m Nothing"])
def test_a_branch_that_changes_nothing_is_not_merged(repo, work):
    delivered = repo.deliver(work)
    repo.sh("add other x")
    found = repo.standings(delivered, Delivered("crew/t", None))
    assert [it.state for it in found] == ["empty" if work == ":" else "open"] * 2


def test_it_says_where_the_merge_is(repo):
    delivered = repo.deliver()
    for script, where in [
        ("squash", ("local", "main")),
        ("git push -q", ("remote", "origin/main")),
    ]:
        repo.sh(script)
        [found] = repo.standings(delivered)
        assert (found.state, found.place, found.against) == ("merged", *where)


def test_it_says_which_commit_is_pushed(repo):
    delivered = repo.deliver()
    for script, pushed in [
        (":", "no"),
        ("git push -q origin crew/t~:refs/heads/crew/t", "other"),
        ("git push -q origin crew/t", "delivered"),
        ("on_branch add more x; git push -q origin crew/t", "tip"),
        ("git remote remove origin", "no-remote"),
    ]:
        repo.sh(script)
        assert repo.standings(delivered)[0].pushed == pushed


def test_no_driver_runs_and_the_clone_gains_nothing(repo):
    delivered = repo.deliver("put a 5 one; put b 5 two")
    repo.sh(
        "git config --global merge.own.driver 'touch ~/ran'; put a 5 x; put b 5 y; "
        "printf 'a merge=own\\nb merge=union\\n' | tee .git/info/attributes > .gitattributes; "
        "git add -A; git commit -qm Attributes"
    )
    before = repo.sh("find .git | sort")
    [found] = repo.standings(delivered)
    assert (found.state, found.conflicts, found.behind) == ("conflict", ["a"], 3)
    assert repo.sh("find .git | sort") == before
    assert not (repo.host.root / "ran").exists()


def test_a_lost_commit_is_unknown_and_spoils_nothing_else(repo):
    found = repo.standings(Delivered("crew/lost", "1" * 40), repo.deliver())
    assert [it.state for it in found] == ["unknown", "open"]


def test_more_tasks_take_no_more_processes(repo, monkeypatch):
    deliveries = [repo.deliver(f"put a {line} x", f"crew/{line}") for line in range(1, 9)]
    started, run = [], process.run
    monkeypatch.setattr(process, "run", lambda argv, **how: started.append(1) or run(argv, **how))

    def processes(deliveries):
        started.clear()
        repo.standings(*deliveries)
        return len(started)

    repo.sh("put a 1 y")
    for_one = processes(deliveries[:1])
    repo.sh("put a 1 z")
    assert processes(deliveries) == for_one
    assert processes(deliveries) == 1


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 300))]
)
def test_random_histories_agree_with_what_was_done_and_with_git_merge(repo, seed):
    dice = random.Random(seed)
    # Lines that are far enough apart for git to merge changes to them.
    spots = [f"{file} {line}" for file in "ab" for line in range(1, 30, 4)]
    own = dice.sample(spots, dice.randint(2, 4))

    def edits(among, word):
        chosen = dice.sample(among, dice.randint(0, 3))
        return "; ".join([":", *(f"put {spot} {word}{n}" for n, spot in enumerate(chosen))])

    delivered = repo.deliver("; ".join(f"put {spot} own{n}" for n, spot in enumerate(own)))
    repo.sh("add other x; " + edits([it for it in spots if it not in own], "before"))
    landings = ["merge", "squash", "pick main..crew/t", "on_branch git rebase -q main; merge"]
    landing = dice.choice([*landings, ":", "pick crew/t"])
    is_undone = landing in landings and dice.random() < 0.4
    undoing = "undo -m 1 HEAD" if is_undone else ":"
    repo.sh(f"{landing}; {undoing}; {edits(spots, 'after')}; {dice.choice([':', 'git push -q'])}")

    [found] = repo.standings(delivered)
    if landing in landings:
        assert found.state == ("reverted" if is_undone else "merged")
    else:
        behind = int(repo.sh("git rev-list --count crew/t..main"))
        unmerged = "git merge -q --no-edit crew/t >&2 || git diff --name-only --diff-filter=U"
        conflicts = repo.sh(unmerged).split()
        state = "conflict" if conflicts else "open"
        assert (found.state, found.behind, found.conflicts) == (state, behind, conflicts)


def test_a_partial_clone_that_lacks_a_file_is_unknown_and_fetches_nothing(repo):
    host = repo.host
    host.sh(host.remote(), "git config uploadpack.allowFilter true")
    host.sh(host.base, f"rm -rf alpha; git clone -q --filter=blob:none file://{host.remote()}")
    delivered = repo.deliver("put a 5 one")
    host.sh(host.remote(), TOOLS + "put a 20 theirs")
    before = repo.sh("git fetch -q; find .git/objects | sort")
    assert repo.standings(delivered)[0].state == "unknown"
    assert repo.sh("find .git/objects | sort") == before


def test_asking_the_remote_finds_a_deleted_branch_and_leaves_the_clones_note_of_it(repo):
    delivered = repo.deliver()
    repo.sh("git push -q origin crew/t")
    assert repo.standings(delivered)[0].remote_seen_at is None
    repo.host.sh(repo.host.remote(), TOOLS + "git reset -q --hard; squash; git branch -qD crew/t")
    remote.ask(repo.host.base, "alpha", repo.host.settings.git, ["crew/t"])
    [found] = repo.standings(delivered)
    assert (found.state, found.place, found.pushed) == ("merged", "remote", "no")
    assert found.remote_seen_at
    assert repo.sh("git rev-parse origin/crew/t") == delivered.commit


def test_the_users_own_fetch_counts_as_seeing_the_remote(repo):
    assert repo.after("git fetch -q").remote_seen_at
