"""`crew relieve`, against each stand-in."""

import pytest

from groundcrew.bundles.kit import machine, relief
from groundcrew.bundles.kit.protocol import Rejected, SourceError


def relieve(on, name, dry_run=False):
    on(name)
    gone = machine.name()
    return relief.relieve(on("b").source(), gone, dry_run=dry_run)


def test_a_relieved_machine_finds_out_and_moves_nothing(site, on):
    running, delivered, followed_up, others = (site.add() for _ in range(4))
    for number in (1, 2, 3):
        on("a").claim(number)
    on("a").complete(2)
    on("a").complete(3)
    on("a").claim(3, "r_2")
    on("c").claim(4)
    foretold = relieve(on, "a", dry_run=True)
    assert (running.state, site.comments(1)) == ("In Progress", [])
    assert relieve(on, "a") == foretold
    states = [it.state for it in (running, delivered, followed_up, others)]
    assert states == ["Todo", "In Review", "In Review", "In Progress"]
    assert [task["id"] for task in relieve(on, "a")] == [site.task_id(4)]

    with pytest.raises(Rejected, match="relieved"):
        on("a").source().confirm(site.task_id(1))
    on("b").claim(1, "r_3")
    on("a").complete(1)
    assert running.state == "In Progress"
    assert "it has gone to b-" in site.comments(1)[-1]
    on("b").source().confirm(site.task_id(1))
    with pytest.raises(SourceError, match="is this machine"):
        relieve(on, "b")


def test_a_slow_relief_leaves_the_next_round_alone(site, on, monkeypatch):
    issue = site.add()
    on("a").claim(1)
    gone, slow = machine.name(), on("b").source()
    fetch = slow.fetch

    def fetch_late(name):
        relieve(on, "a")
        on("c").claim(1, "r_2")
        on("b")
        return fetch(name)

    monkeypatch.setattr(slow, "fetch", fetch_late)
    (task,) = relief.relieve(slow, gone, dry_run=False)
    assert (issue.state, task["machine"][:2], task.get("relieved")) == ("In Progress", "c-", None)


@pytest.mark.parametrize("site", ["linear"], indirect=True)
@pytest.mark.parametrize(
    ("name", "is_meant"),
    [("", False), ("a", False), ("a-", False), ("A-{ID}", True), (" {id} ", True)],
)
def test_only_its_id_names_a_machine(site, on, name, is_meant):
    issue = site.add()
    on("a").claim(1)
    own = machine.id_in(machine.name())
    relief.relieve(on("b").source(), name.format(id=own, ID=own.upper()), dry_run=False)
    assert issue.state == ("Todo" if is_meant else "In Progress")
