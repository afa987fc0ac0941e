"""Lending a login. real-logins.feature does the same with the real CLIs."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from groundcrew.foundation.log import Log
from groundcrew.sandbox.network.denials import Denials
from groundcrew.sandbox.network.hosts import Address
from groundcrew.sandbox.supervisor.logins import Lender, Login, Renewal
from groundcrew.session import lineage

RENEW = """echo ran >> runs; echo '{"access": "new", "refresh": "r2", "ends": 9e12}' > login"""


@pytest.fixture
def users(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return tmp_path / "login"


SUPERVISOR = """
import sys, msgspec
from groundcrew.sandbox.supervisor.logins import Login
msgspec.json.decode(sys.argv[1], type=Login).renew_if_due()
"""


def login_of(users, script):
    argv = ["/bin/sh", "-c", f'cd "$0"; {script}', str(users.parent)]
    return Login(str(users), {"refresh": None}, Renewal(argv, dict(os.environ), ["ends"]))


def lender_of(users, script=RENEW, name="home"):
    (home := users.parent / name).mkdir()
    return Lender(login_of(users, script), home, "copy"), home / "copy"


def log_in(users, seconds_left):
    ends = (time.time() + seconds_left) * 1000
    users.write_text(json.dumps({"access": "old", "refresh": "r1", "ends": ends}))


@pytest.mark.parametrize(("seconds_left", "runs"), [(-60, 1), (200, 1), (400, 0)])
def test_eight_agents_cause_one_renewal_and_only_when_it_is_due(users, seconds_left, runs):
    log_in(users, seconds_left)
    (users.parent / "runs").touch()
    lenders, copies = zip(*(lender_of(users, name=str(n)) for n in range(8)), strict=True)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Lender.update, lenders))
    assert (users.parent / "runs").read_text().count("ran") == runs
    for copy in copies:
        assert json.loads(copy.read_text()) == json.loads(users.read_text()) | {"refresh": None}


def test_a_renewal_that_fails_is_not_repeated_at_once_and_harms_nothing(users):
    log_in(users, 100)
    before = users.read_text()
    lender, copy = lender_of(users, "echo ran >> runs; exit 1")
    lender.update()
    lender.update()
    assert (users.parent / "runs").read_text() == "ran\n"
    assert users.read_text() == before
    assert "old" in copy.read_text()


def test_a_cleanup_neither_ends_a_renewal_nor_lets_a_second_begin(users):
    log_in(users, 100)
    os.mkfifo(spent := users.parent / "spent")
    slow = login_of(users, f"echo > spent; sleep 0.5; {RENEW}")
    marked = ["/bin/sh", "-c", f'{lineage.marking("task")}; exec "$@"', "sh"]
    with subprocess.Popen([*marked, sys.executable, "-c", SUPERVISOR, msgspec.json.encode(slow)]):
        spent.read_text()
        lineage.end("task")
    login_of(users, "echo again >> runs").renew_if_due()
    assert (users.parent / "runs").read_text() == "ran\n"
    assert json.loads(users.read_text())["refresh"] == "r2"


def test_a_cli_too_old_to_renew_is_quoted(users, monkeypatch):
    log_in(users, 100)
    warnings = []
    monkeypatch.setattr(Log, "warn", lambda _, event, message: warnings.append(message))
    login_of(users, "echo \"error: unknown option '--safe-mode'\" >&2; exit 1").renew_if_due()
    [warning] = warnings
    assert "unknown option '--safe-mode'" in warning
    assert "update" in warning


def test_a_half_written_login_is_waited_out_and_a_logout_is_passed_on(users):
    log_in(users, 400)
    lender, copy = lender_of(users)
    lender.update()
    users.write_text('{"acc')
    lender.update()
    assert "old" in copy.read_text()
    users.unlink()
    lender.update()
    assert copy.read_text() == "{}"


def test_only_a_token_that_is_also_the_access_token_is_lent(users):
    users.write_text('{"a": {"access": "x", "refresh": "y"}, "b": {"access": "z", "refresh": "z"}}')
    lender, copy = lender_of(users)
    lender.update()
    assert [entry["refresh"] for entry in json.loads(copy.read_text()).values()] == [None, "z"]


def test_a_refused_side_host_is_no_news():
    denials = Denials(Log("sandbox"), ignored=["side.example"])
    denials.note(Address("side.example", 443))
    denials.note(Address("other.example", 443))
    assert denials.entries == ["other.example"]
