"""The kit's real claims, on a tracker in memory, where a seed picks who makes the next request."""

import os
import random
import threading
import time
from collections import Counter
from itertools import count

import pytest

from groundcrew.bundles.kit import protocol, rounds
from groundcrew.bundles.kit.issue import Issue
from groundcrew.bundles.kit.protocol import Rejected, SourceError
from groundcrew.bundles.kit.tracker import Tracker

SEEDS = range(25)
MACHINES, ROUNDS, ISSUES, FAULTY_REQUESTS = 4, 2, ("A", "B"), 250
PHASES = {"Todo": "ready", "In Progress": "started", "In Review": "started"}
here = threading.local()


class Killed(Exception):
    pass


class Race:
    """Only one thread runs at a time. Some are much slower than others."""

    def __init__(self, seed):
        self.chance, self.ids, self.requests = random.Random(seed), count(), 0
        self.states = dict.fromkeys(ISSUES, "Todo")
        self.comments = {name: [] for name in ISSUES}
        self.runs, self.wanted = Counter(), Counter(ISSUES)
        self.turns = [threading.Semaphore(0) for _ in range(MACHINES)]
        self.speeds = {n: self.chance.choice([1, 5, 25]) for n in range(MACHINES)}

    def hand_on(self):
        if self.speeds:
            (chosen,) = self.chance.choices(list(self.speeds), list(self.speeds.values()))
            self.turns[chosen].release()

    def happens(self, odds):
        return self.requests < FAULTY_REQUESTS and self.chance.random() < odds

    def request(self, effect):
        self.requests += 1
        self.hand_on()
        self.turns[here.number].acquire()
        self.put_back()
        if self.happens(0.04):
            raise Killed
        result = effect()
        if self.happens(0.04):
            raise self.chance.choice([Killed, SourceError("the answer was lost")])
        return result

    def put_back(self):
        """As a person does, on reading the report."""
        for name in ISSUES:
            if self.reports(name) == self.wanted[name] < ROUNDS and self.chance.random() < 0.3:
                self.states[name] = "Todo"
                self.wanted[name] += 1

    def reports(self, name):
        return sum("crew: delivered" in it.markdown for it in self.comments[name])

    @property
    def is_over(self):
        return self.requests > 3000 or all(self.reports(name) >= ROUNDS for name in ISSUES)


class InMemory(Tracker):
    maybe_claimed = close = None

    def __init__(self, race):
        super().__init__("MEMORY")
        self.race = race

    def _issue(self, name):
        state = self.race.states[name]
        text = {"title": "", "description": "", "url": "", "labels": ["agent-a"]}
        return Issue(id=name, ref=name, state=state, phase=PHASES[state], **text)

    def survey(self, claims):
        return self.race.request(lambda: list(map(self._issue, ISSUES)))

    def fetch(self, name):
        return self.race.request(lambda: self._issue(name))

    def move(self, issue, stage):
        if state := {"claimed": "In Progress", "delivered": "In Review"}.get(stage):
            self.put_back(issue, state)

    def is_in_progress(self, issue):
        return issue.state == "In Progress"

    def put_back(self, issue, state):
        self.race.request(lambda: self.race.states.update({issue.ref: state}))

    def remarks(self, issue):
        def read():
            shown = list(self.race.comments[issue.ref])
            lags = shown and "claimed" in shown[-1].markdown and self.race.happens(0.3)
            return shown[:-1] if lags else shown

        return self.race.request(read)

    def post(self, issue, comment):
        remark = rounds.Remark(str(next(self.race.ids)), comment.markdown(), by_member=True)
        self.race.request(lambda: self.race.comments[issue.ref].append(remark))

    def delete_comment(self, issue, comment_id):
        def delete():
            thread = self.race.comments[issue.ref]
            thread[:] = [it for it in thread if it.id != comment_id]

        self.race.request(delete)


class Crew:
    """As much of a tick as bears on claims. Its fields stand for the ledger."""

    def __init__(self, race):
        self.race, self.source, self.stranded, self.outbox = race, InMemory(race), {}, []

    def tick(self):
        self.flush()
        ready = [task["id"] for task in self.source.list_tasks()]
        for name in [name for name in self.stranded if name not in ready]:
            self.report(name, "stopped", self.stranded.pop(name), neverStarted=True)
        for name in ready:
            self.take(name)

    def take(self, name):
        earlier = self.stranded.get(name)
        self.stranded[name] = run = f"r_{next(self.race.ids)}"
        try:
            self.source.claim(name, run)
        except Rejected:
            del self.stranded[name]
            if earlier:
                self.report(name, "stopped", earlier)
            return
        self.race.request(lambda: None)  # the launch, before which it may die too
        del self.stranded[name]
        self.race.runs[name] += 1
        self.report(name, "delivered", run)

    def report(self, name, outcome, run, **rest):
        self.outbox.append((name, {"outcome": outcome, "runId": run, **rest}))
        self.flush()

    def flush(self):
        while self.outbox:
            self.source.complete(*self.outbox[0])
            self.outbox.pop(0)


def play(seed, folder):
    race, errors = Race(seed), []

    def work(number):
        here.number, here.scratch = number, folder / f"{seed}-{number}"
        here.scratch.mkdir()
        crew = Crew(race)
        race.turns[number].acquire()
        while not (race.is_over or errors):
            try:
                crew.tick()
            except (Killed, SourceError):
                continue
            except Exception as error:
                errors.append(error)
        del race.speeds[number]
        race.hand_on()

    threads = [threading.Thread(target=work, args=[n], daemon=True) for n in range(MACHINES)]
    for thread in threads:
        thread.start()
    race.hand_on()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    return race


def is_right(race):
    return race.runs == race.wanted == dict.fromkeys(ISSUES, ROUNDS)


@pytest.fixture(autouse=True)
def a_machine_in_each_thread(monkeypatch):
    monkeypatch.setattr(protocol, "setting", lambda name: str(here.scratch))
    monkeypatch.setattr(os, "fsync", lambda file: None)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


@pytest.mark.parametrize(
    "seeds", [SEEDS, pytest.param(range(25, 1000), marks=pytest.mark.long)], ids=["few", "many"]
)
def test_each_round_runs_exactly_once(seeds, tmp_path):
    assert [seed for seed in seeds if not is_right(play(seed, tmp_path))] == []


def test_the_race_is_lost_if_every_machine_sees_only_its_own_claims(tmp_path, monkeypatch):
    everything = InMemory.remarks

    def own_only(self, issue):
        own = here.scratch / "machine-id"
        name = own.read_text().strip() if own.exists() else "nobody"
        shown = everything(self, issue)
        return [it for it in shown if name in it.markdown or "claimed" not in it.markdown]

    monkeypatch.setattr(InMemory, "remarks", own_only)
    assert any(max(play(seed, tmp_path).runs.values()) > ROUNDS for seed in SEEDS)
