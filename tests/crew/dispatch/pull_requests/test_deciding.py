"""What a pull request leads to, in set cases and in random lives from a fixed seed."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from groundcrew.dispatch.pull_requests import message
from groundcrew.dispatch.pull_requests.decide import asking, decide
from groundcrew.dispatch.pull_requests.notes import Arrival, RepoNotes, Sighting, TaskNotes
from groundcrew.forges.protocol import Check, Comment, PullRequest, Reference, Review
from groundcrew.run.ending import Ending
from groundcrew.run.following import Following, Published
from groundcrew.run.record import Record
from groundcrew.run.stacking import Merged
from groundcrew.sandbox.gh.mark import marked

SETTLE = 60


class Life:
    """A task with one pull request, and a forge that shows it."""

    def __init__(self, *, ungated=False):
        self.now, self.ids, self.told = 1000.0, iter(range(10**6)), []
        self.record = Record.new("s:1", "p", "/w")
        published = Published("f", "r", "c0", number=1, url="u")
        self.record.following = Following({"api": published}, ungated=ungated)
        self.record.complete(Ending("delivered", commits={"api": "c0"}))
        self.pull = PullRequest(url="u", state="open", head="c0", base="main")
        self.notes, self.is_down = TaskNotes({"api": RepoNotes()}), False

    def remark(self, kind, body="words", **facts):
        usual = {"author": "ada", "can_write": True, "at": datetime.fromtimestamp(self.now, UTC)}
        self.now += 1
        self.notes.repos["api"].remarked_at = self.now
        return kind(id=str(next(self.ids)), body=body, **usual | facts)

    def review(self, verdict="changes-requested", **facts):
        review = self.remark(Review, verdict=verdict, **facts)
        self.show(reviews=(*self.pull.reviews, review))

    def fail_a_check(self):
        check = Check(id=str(next(self.ids)), name="lint", state="failed", commit=self.pull.head)
        self.show(checks=(*self.pull.checks, check))

    def show(self, **facts):
        self.pull = replace(self.pull, **facts)

    def deliver(self):
        if not self.record.is_complete:
            self.record.complete(Ending("delivered", commits={"api": f"c{next(self.ids) + 1}"}))

    def tick(self, after=SETTLE):
        self.now += after
        notes = self.notes.repos["api"]
        notes.unknown = "down" if self.is_down else None
        if not self.is_down:
            notes.sighting = Sighting(Reference("r", 1), self.now, self.pull, "Me")
            if self.pull.state == "merged":
                arrived = Merged(self.pull.head) if self.pull.base == "main" else None
                notes.sighting.arrival = Arrival(arrived)
        decision = decide(self.record, self.notes, {"f": SETTLE}, self.now)
        following = self.record.following
        if decision.held and not (
            self.notes.asked and self.notes.asked.run_id == self.record.run_id
        ):
            self.notes.asked = asking(self.record, self.notes, decision)
        if decision.tell:
            keys = message.compose(decision.tell, {}, "origin", "b").keys
            self.told += keys
            self.record = self.record.follow_up()
            self.record.following.heard = following.heard + keys
            self.record.following.rounds = decision.round
        elif decision.publish:
            old, new = following.published["api"], self.record.commits["api"]
            following.published["api"] = replace(old, commit=new, replaced=old.commit)
            self.show(head=new, checks=(), conflict="no")
        return decision

    def use_up_the_rounds(self):
        for _ in range(3):
            self.fail_a_check()
            assert self.tick().tell
            self.deliver()
            self.tick()
        assert not self.tick().held
        self.fail_a_check()
        assert self.tick().held


@pytest.mark.parametrize("seed", range(4))
def test_random_lives_keep_the_rules(seed):
    rng, seen = random.Random(seed), Counter()
    for _ in range(25):
        life = Life()
        happenings = [
            life.fail_a_check,
            life.review,
            life.deliver,
            life.deliver,
            lambda life=life: life.review(body="unheard", can_write=rng.choice([False, None])),
            lambda life=life: life.review("commented", body=marked("unheard"), author="me"),
            lambda life=life: life.show(conflict="yes"),
            lambda life=life: life.show(state=rng.choice(["open", "open", "closed"])),
            lambda life=life: setattr(life, "is_down", rng.random() < 0.3),
            lambda life=life: life.notes.__setattr__("asked", None),
        ]
        for _ in range(40):
            rng.choice(happenings)()
            was_delivered = life.record.is_complete
            decision = life.tick(after=rng.choice([1, SETTLE]))
            seen.update(tell=bool(decision.tell), held=bool(decision.held))
            if life.is_down or life.pull.state == "closed":
                assert (decision.tell, decision.publish, decision.merged) == ([], [], None)
            if decision.tell:
                assert was_delivered
                assert decision.round <= 3
                assert "unheard" not in message.compose(decision.tell, {}, "o", "b").text
        assert len(life.told) == len(set(life.told))

        # Once all is quiet, whatever is still wrong has been told, or is with a person.
        life.is_down = False
        life.show(state="open")
        for _ in range(4):
            life.deliver()
            last = life.tick()
        accounted = {*life.told, *(event.key for event in last.held)}
        asking_reviews = [it for it in life.pull.reviews if it.body == "words"]
        assert {f"api review {it.id}" for it in asking_reviews} <= accounted
        assert {f"api check {it.commit} {it.id}" for it in life.pull.checks} <= accounted
    assert seen["tell"] > 25
    assert seen["held"] > 0


def test_every_kind_is_told_together_and_only_once():
    life = Life()
    life.fail_a_check()
    life.review()
    life.show(conflict="yes")
    assert len(life.tick().tell) == 3
    life.record.complete(Ending("delivered", commits={"api": "c0"}))
    again = life.tick()
    assert not again.tell
    assert len(again.unmended) == 2


def test_a_review_settles_first_and_holds_no_check_back():
    life = Life()
    life.review()
    assert life.tick(after=SETTLE / 2).settling
    life.review()
    life.fail_a_check()
    assert [type(it.subject) for it in life.tick(after=SETTLE / 2).tell] == [Check]
    life.record.complete(Ending("delivered", commits={"api": "c0"}))
    assert [type(it.subject) for it in life.tick().tell] == [Review, Review]


def test_a_forge_whose_clock_is_ahead_holds_no_review_back():
    life = Life()
    life.review(at=datetime(2999, 1, 1, tzinfo=UTC))
    assert life.tick().tell


def test_the_head_that_was_pushed_over_is_not_acted_on():
    life = Life()
    life.record.following.published["api"] = Published("f", "r", "c1", replaced="c0", number=1)
    life.record.commits["api"] = "c1"
    life.fail_a_check()
    life.show(conflict="yes")
    assert not life.tick().tell


@pytest.mark.parametrize(
    ("reviews", "ungated", "reopens"),
    [
        ("ada changes-requested", True, True),
        ("ada commented", False, False),
        ("ada approved", False, False),
        ("ada dismissed", False, False),
        ("me commented", False, True),
        ("me commented", True, False),
        ("ada changes-requested, ada approved", False, False),
        ("ada changes-requested, bob approved", False, True),
        ("ada approved, ada changes-requested", False, True),
    ],
)
def test_which_reviews_reopen_it(reviews, ungated, reopens):
    life = Life(ungated=ungated)
    for author, verdict in map(str.split, reviews.split(",")):
        life.review(verdict, author=author)
    assert bool(life.tick().tell) == reopens


def test_other_remarks_of_writers_go_along_and_resolved_ones_do_not():
    life = Life()
    life.show(comments=(life.remark(Comment, "aside"), life.remark(Comment, "no", can_write=False)))
    assert not life.tick().tell
    lines = (life.remark(Comment, "open"), life.remark(Comment, "no", resolved=True))
    life.review(body="", comments=lines)
    assert [it.subject.body for it in life.tick().tell] == ["aside", "open"]


@pytest.mark.parametrize(
    ("answer", "goes_on"),
    [
        (Life.review, True),
        (lambda life: (life.show(head="theirs"), life.fail_a_check()), True),
        (lambda life: life.review(bot=True), False),
        (Life.fail_a_check, False),
    ],
)
def test_only_a_person_gives_more_rounds(answer, goes_on):
    life = Life()
    life.use_up_the_rounds()
    answer(life)
    decision = life.tick()
    assert (decision.round, bool(decision.held)) == ((1, False) if goes_on else (0, True))


def test_a_merge_waits_for_the_agent_and_outlasts_an_outage():
    life = Life()
    life.record = life.record.follow_up()
    life.show(state="merged")
    assert not life.tick().merged
    life.record.complete(Ending("failed"))
    life.is_down = True
    assert life.tick().merged["api"].head == "c0"


def test_a_merge_into_another_branch_finishes_nothing():
    life = Life()
    life.show(state="merged", base="crew/parent")
    decision = life.tick()
    assert (decision.merged, list(decision.merged_elsewhere)) == (None, ["api"])


def test_a_repo_that_was_never_published_keeps_a_task_from_being_finished():
    life = Life()
    life.record.commits["web"] = "w0"
    life.record = life.record.follow_up()
    life.record.complete(Ending("failed"))
    life.show(state="merged")
    assert not life.tick().merged


def test_work_after_a_merge_starts_afresh():
    life = Life()
    life.record.merged = {}
    assert life.record.restored(["api"]).following == Following()
