"""Explores the plan, the ledger and the run's states together, against a source that misbehaves.

Records and ledgers are the real ones, on disk; sessions and the source are modelled.
"""

import os
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from msgspec.structs import replace

from groundcrew.config import model
from groundcrew.dispatch import bookkeeping, claims, repairs
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.plan import Request, plan
from groundcrew.foundation import clock, names
from groundcrew.foundation.errors import CrewError
from groundcrew.run import ledger, store, writeback
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.session.presence import Session
from groundcrew.sources.protocol import Task, UpdateAnswer
from groundcrew.sources.source import Listing

SLOTS = 2
TASKS = {
    task.id: task
    for task in (
        Task("s:T-1", "one", priority=1),
        Task("s:t_1", "its slug clashes with the first"),
        Task("s:T-10", "ten", priority=3),
        Task("s:T-2", "two", priority=2),
    )
}
CONFIG = model.Config(
    Path("/config"),
    model.Settings(
        model.WorkspaceSettings(f"{tempfile.gettempdir()}/never-made"),
        orchestrator=model.OrchestratorSettings(SLOTS),
    ),
    [model.SourceSettings("s")],
    model.AgentSettings("agent", {"agent": model.ProfileSettings("agent")}),
)
task_ids = st.sampled_from(sorted(TASKS))


class Killed(BaseException):
    pass


class Orchestrator(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        start = datetime.now(UTC)
        stamps = (f"{start + timedelta(seconds=tick):%FT%T}.000Z" for tick in count())
        self.patches = [
            mock.patch.dict(os.environ, XDG_STATE_HOME=self.folder.name),
            mock.patch("os.fsync"),
            mock.patch.object(clock, "now", stamps.__next__),
        ]
        for patch in self.patches:
            patch.start()
        self.ready = set(TASKS)
        self.down = self.dies_on_update = False
        self.alive = set()
        self.launches, self.allowed = Counter(), Counter(TASKS.keys())
        self.ended, self.heard = {}, {}

    def teardown(self):
        self.down = False
        self.tick()
        heard = self.heard
        for patch in self.patches:
            patch.stop()
        self.folder.cleanup()
        if self.kind != "read-only":
            assert self.ended.items() <= heard.items(), "a completion was dropped"

    @initialize(kind=st.sampled_from(["moves", "never moves", "read-only"]))
    def choose_source(self, kind):
        self.kind = kind

    def update(self, task_id, event):
        if self.dies_on_update:
            raise Killed
        if self.kind == "read-only":
            return None
        if self.down:
            raise CrewError("down")
        if self.kind == "moves" and event["type"] == "claimed":
            self.ready.discard(task_id)
        if event["type"] == "completed":
            assert self.heard.setdefault(event["runId"], event["outcome"]) == event["outcome"]
        return UpdateAnswer()

    def survey(self):
        sessions = {slug: Session(slug, [], alive=True) for slug in self.alive}
        return Snapshot(store.load_all().records, [], ledger.load_all(), {}, sessions)

    def run_of(self, task_id, *states):
        record = store.load(names.slug_of(task_id))
        return record if record and record.task_id == task_id and record.state in states else None

    @rule()
    def tick(self):
        for record in store.load_all().records.values():
            if ending := ledger.load(record.task_id).ending_of(record):
                repair = repairs.decide(
                    record, ledger.load(record.task_id), None, started=True, now=0
                )
                assert repair == (None if record.state == "complete" else "finish")
                if repair:
                    writeback.complete(record, ending, self.update)
        tasks = {key: TASKS[key] for key in sorted(self.ready) if not self.down}
        listing = Listing("s", clock.now(), tasks, error="down" if self.down else None)
        bookkeeping.update_ledgers(self, self.survey(), [listing])
        now = self.survey()
        decided = plan([listing], now, Machine(CONFIG), Request())

        assert len(decided.assignments) <= max(SLOTS - now.slots_taken, 0)
        waiting = [TASKS[key] for key, skip in decided.skips.items() if skip.reason == "slots-full"]
        if waiting:
            assert len(decided.assignments) + now.slots_taken >= SLOTS
        for assignment in decided.assignments:
            assert all(assignment.task.priority >= other.priority for other in waiting)
            self.launch(assignment.task, now)

    def launch(self, task, now):
        slug = names.slug_of(task.id)
        earlier = store.load(slug)
        assert earlier is None or (earlier.task_id, earlier.state) == (task.id, "complete")
        record = replace(
            Record.new(task.id, "agent", f"/work/{slug}"),
            listing=task.fingerprint,
            repeat=ledger.is_repeat(now.ledgers.of(task.id), earlier),
        )
        assert claims.claim(self, record) is None
        record.start_running("launched")
        store.save(record)
        self.alive.add(slug)
        self.launches[task.id] += 1

    @rule(task_id=task_ids, outcome=st.sampled_from(["delivered", "failed"]), killed=st.booleans())
    def done(self, task_id, outcome, killed):
        if record := self.run_of(task_id, "running", "paused"):
            outcome = self.ended.setdefault(record.run_id, outcome)
            if outcome == "delivered" and self.kind == "never moves":
                self.allowed[task_id] = 2  # the one repeat
            self.dies_on_update = killed
            try:
                writeback.complete(record, Ending(outcome=outcome), self.update)
            except Killed:
                assert store.load(record.slug).state != "complete"
            self.dies_on_update = False
            self.alive.discard(record.slug)

    @rule(task_id=task_ids)
    def pause(self, task_id):
        if record := self.run_of(task_id, "running"):
            record.pause(None)
            store.save(record)
            self.alive.discard(record.slug)
        elif record := self.run_of(task_id, "paused", "complete"):
            with pytest.raises(CrewError):
                record.pause(None)

    @rule(task_id=task_ids)
    def agent_dies(self, task_id):
        self.alive.discard(names.slug_of(task_id))

    @rule(task_id=task_ids)
    def cleanup(self, task_id):
        if record := self.run_of(task_id, "complete"):
            store.delete(record.slug)

    @rule(task_id=task_ids)
    def person_puts_back(self, task_id):
        if self.kind == "moves" and task_id not in self.ready:
            self.ready.add(task_id)
            self.allowed[task_id] += 1

    @rule()
    def outage_begins_or_ends(self):
        self.down = not self.down

    @invariant()
    def no_run_repeats_by_accident(self):
        assert self.launches <= self.allowed

    @invariant()
    def an_outcome_comes_with_complete_and_is_the_first_reported(self):
        for record in store.load_all().records.values():
            expected = self.ended.get(record.run_id) if record.state == "complete" else None
            assert record.outcome == expected


TestOrchestrator = Orchestrator.TestCase
TestOrchestrator.settings = settings(
    derandomize=True, database=None, deadline=None, max_examples=80, stateful_step_count=40
)
