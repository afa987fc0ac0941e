import os
import time

import pytest

from groundcrew.run.activity import Activity, Usage
from groundcrew.run.signs import said
from groundcrew.run.signs.reading import activity_of
from groundcrew.session.folder import SessionFolder


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    folder = SessionFolder("task")
    folder.path.mkdir(parents=True)
    folder.make_ready()
    folder.started.touch()
    os.utime(folder.started, (0, time.time() - 1000))
    return folder


def test_usage_and_the_last_prompt_outlast_what_is_said_next(session):
    said.leave(session, Activity(kind="working", since=1, usage=Usage(80)))
    said.leave(session, Activity(kind="working", since=2))
    said.leave(session, Activity(kind="asking", since=3, detail="Red?"))
    assert activity_of("task") == Activity(
        kind="asking", since=3, detail="Red?", prompted_at=1, usage=Usage(80)
    )


def test_a_sign_from_before_the_launch_is_not_read(session):
    said.leave(session, Activity(kind="asking", since=1))
    os.utime(session.started, (0, time.time() + 1))
    assert activity_of("task") is None
