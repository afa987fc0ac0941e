"""Two machines on one backlog, against each stand-in."""

import re
import socket

import pytest
from crewspec.fakes.trackers import base

from groundcrew.bundles.kit import machine
from groundcrew.bundles.kit.protocol import RateLimited, Rejected, SourceError


def before_the_next_claim(site, happening):
    def wait_for_it(request):
        if "crew: claimed" in str(request.body):
            site.on_request = lambda request: None
            happening()

    site.on_request = wait_for_it


def die_after_posting(site, bundle, run="r_1"):
    site.faults = ["lost answer"]
    with pytest.raises(SourceError, match="504"):
        bundle.claim(1, run)


def holders(site):
    return [re.search(r"by (\w+)-", text)[1] for text in site.claims(1)]


@pytest.mark.parametrize("account", ["me", "pat"])
def test_a_slow_machine_loses_to_one_that_has_delivered_meanwhile(site, on, account):
    issue = site.add(assignee="")

    def run_it():
        on("a").claim(1)
        on("a").complete(1)
        on("b", account)

    before_the_next_claim(site, run_it)
    with pytest.raises(Rejected, match=r"a-\w+ claimed .* first"):
        on("b", account).claim(1, "r_2")
    assert (issue.state, holders(site), len(site.comments(1))) == ("In Review", ["a"], 1)


def test_a_winner_that_died_before_the_move_picks_it_up_again(site, on):
    issue = site.add()
    die_after_posting(site, on("a"))
    with pytest.raises(Rejected, match="claimed by a-"):
        on("b").claim(1, "r_2")
    assert (issue.state, on("a").ready()) == ("Todo", [1])
    on("a").claim(1, "r_3")
    assert (issue.state, holders(site)) == ("In Progress", ["a"])


def test_a_winner_that_died_before_the_launch_gives_it_back(site, on):
    issue = site.add()
    on("a").claim(1)
    on("a").complete(1, "stopped", neverStarted=True)
    assert issue.state == "Todo"
    on("b").claim(1, "r_2")
    on("a").complete(1, "stopped", neverStarted=True)
    assert (issue.state, len(site.comments(1))) == ("In Progress", 1)


def test_it_gives_it_back_even_while_its_claim_does_not_show(site, on):
    issue = site.add()
    on("a").claim(1)
    site.lagging_reads = 3
    on("a").complete(1, "stopped", neverStarted=True)
    assert issue.state == "Todo"
    on("b").claim(1, "r_2")


def test_a_dead_losers_claim_blocks_nobody_and_it_only_tidies_up(site, on):
    issue = site.add()

    def win():
        on("a").claim(1)
        on("b")
        site.faults = ["lost answer"]

    before_the_next_claim(site, win)
    with pytest.raises(SourceError, match="504"):
        on("b").claim(1, "r_2")
    on("a").complete(1)
    issue.state = "Todo"
    on("c").claim(1, "r_3")
    assert holders(site) == ["a", "b", "c"]
    on("b").complete(1, "stopped", "r_2")
    assert (issue.state, holders(site), len(site.comments(1))) == ("In Progress", ["a", "c"], 1)


def test_nothing_is_won_until_the_claim_shows(site, on):
    issue = site.add()
    before_the_next_claim(site, lambda: setattr(site, "lagging_reads", 4))
    with pytest.raises(SourceError, match="does not show"):
        on("a").claim(1)
    assert issue.state == "Todo"
    on("a").claim(1, "r_2")
    assert (issue.state, holders(site)) == ("In Progress", ["a"])


def put_the_last_comment_first(issue):
    """As a tracker does that has dated or numbered a comment long before it shows it."""
    issue.comments.insert(0, issue.comments.pop())
    issue.comments[0].id = 0


def test_a_claim_that_shows_late_gives_way_to_one_that_has_begun(site, on):
    issue = site.add()

    def reorder(request):
        if len(site.claims(1)) == 2:
            site.on_request = lambda request: None
            put_the_last_comment_first(issue)

    def overtake():
        on("a").claim(1)
        on("b")
        site.on_request = reorder

    before_the_next_claim(site, overtake)
    with pytest.raises(Rejected, match="another machine"):
        on("b").claim(1, "r_2")
    assert (issue.state, holders(site)) == ("In Progress", ["a"])
    on("a").source().confirm(site.task_id(1))


@pytest.mark.parametrize("has_ended", [False, True])
def test_it_gives_way_too_if_its_answer_was_lost(site, on, has_ended):
    issue = site.add()

    def overtake():
        on("a").claim(1)
        if has_ended:
            on("a").complete(1)
        on("b")
        site.faults = ["lost answer"]

    before_the_next_claim(site, overtake)
    with pytest.raises(SourceError, match="504"):
        on("b").claim(1, "r_2")
    put_the_last_comment_first(issue)
    on("b").complete(1, "stopped", "r_2", neverStarted=True)
    on("a").complete(1)
    on("a").finish(1)
    assert (issue.state, holders(site), len(site.comments(1))) == ("Done", ["a"], 1)


@pytest.mark.parametrize("harm", ["deleted", "edited"])
def test_a_run_goes_on_when_a_person_spoils_its_claim(site, on, harm):
    issue = site.add()
    on("a").claim(1)
    on("a").complete(1)
    issue.state = "Todo"
    on("b").claim(1, "r_2")
    if harm == "deleted":
        issue.comments.pop()
    else:
        issue.comments[-1].body = "crew: claimed, and about time"
    on("b").source().confirm(site.task_id(1))
    on("b").complete(1, run="r_2")
    assert issue.state == "In Review"
    on("b").finish(1)
    assert issue.state == "Done"


def test_a_private_members_claim_counts_once_the_issue_is_reassigned(site, on):
    issue = site.add(assignee=base.PRIVATE_MEMBER)
    on("a", base.PRIVATE_MEMBER).claim(1)
    issue.state, issue.assignee = "Todo", "me"
    with pytest.raises(Rejected, match="already claimed by a-"):
        on("b").claim(1, "r_2")


@pytest.mark.parametrize("site", ["github"], indirect=True)
def test_a_limit_on_comments_is_no_refusal(site, on):
    site.add()
    before_the_next_claim(site, lambda: site.faults.append("spam limit"))
    with pytest.raises(RateLimited):
        on("a").claim(1)


def test_an_issue_left_ready_runs_again_only_once_it_is_put_back(site, on):
    site.states = ["Todo", "Done"]
    issue = site.add()
    on("a").claim(1)
    on("a").complete(1)
    for _ in range(2):
        with pytest.raises(Rejected, match="has run on a-"):
            on("b").claim(1, "r_2")
        assert on("b").ready() == []
    issue.state = "In Progress"
    on("b").tasks()
    issue.state = "Todo"
    assert on("b").ready() == [1]
    on("b").claim(1, "r_2")
    assert holders(site) == ["a", "b"]


def test_only_the_machine_that_ran_it_last_reopens_or_closes_it(site, on):
    issue = site.add()
    on("a").claim(1)
    on("a").complete(1)
    issue.state = "Todo"
    on("b").claim(1, "r_2")
    on("b").complete(1, run="r_2")
    with pytest.raises(Rejected):
        on("a").claim(1, "r_3")
    on("a").finish(1)
    assert issue.state == "In Review"
    on("b").claim(1, "r_4")
    assert (issue.state, holders(site)) == ("In Progress", ["a", "b", "b"])


def test_a_strangers_and_an_agents_words_count_for_nothing(site, on):
    issue = site.add()
    site.post(issue, "**crew: x**\n\n`crew claim of round 7 by x-0 from Todo`", base.STRANGER)
    on("a").claim(1)
    release = "**crew: released**\n\n`crew run r_1 released round 1`"
    site.post(issue, release, base.STRANGER)
    on("a").progress(1, f"```\n{release}")
    issue.state = "Todo"
    with pytest.raises(Rejected, match="claimed by a-"):
        on("b").claim(1, "r_2")
    on("a").complete(1)
    assert issue.state == "In Review"


def test_a_comment_deleted_between_two_pages_hides_no_claim(site, on):
    issue = site.add(comments=["crew: one", "crew: two"])
    die_after_posting(site, on("a"))
    site.post(issue, "crew: four", "me")
    site.page_limit = 2

    def delete_one(request):
        if request.query.get("page") == "2" or request.query.get("startAt") == "2":
            site.on_request = lambda request: None
            del issue.comments[0]

    site.on_request = delete_one
    with pytest.raises(Rejected, match="already claimed by a-"):
        on("b").claim(1, "r_2")


def test_a_run_whose_claim_has_no_comment_goes_on(site, on, tmp_path):
    issue = site.add()
    on("a").claim(1)
    issue.comments.clear()
    file = tmp_path / "a/claims.json"
    file.write_text(file.read_text().replace(',"round":1', ""))
    with pytest.raises(Rejected):
        on("b").claim(1, "r_2")
    on("a").source().confirm(site.task_id(1))
    on("a").complete(1)
    assert issue.state == "In Review"
    on("a").claim(1, "r_3")
    assert holders(site) == ["a"]


def test_a_claim_takes_few_requests(site, on):
    site.add()
    on("a").claim(1)
    assert len(site.exchanges) == {"github": 5, "linear": 6, "jira": 7}[site.kind]


@pytest.mark.parametrize("site", ["github"], indirect=True)
def test_a_name_lasts_is_unique_and_is_not_the_hosts(on, monkeypatch):
    def name_of(folder, given=""):
        on(folder)
        monkeypatch.setenv("GROUNDCREW_MACHINE", given)
        return machine.name()

    first = name_of("a")
    assert re.fullmatch("crew-[0-9a-f]{8}", first)
    assert socket.gethostname() not in first
    assert first == name_of("a") != name_of("b")
    assert name_of("a", " Zoë's `box`\n") == first.replace("crew", "Zoë-s-box")
    assert machine.is_this_one(first)
