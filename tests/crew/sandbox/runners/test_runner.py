from pathlib import Path

import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.grants import machine
from groundcrew.sandbox.policy import Policy, hide, read
from groundcrew.sandbox.runners import runner

pytestmark = pytest.mark.skipif(not runner.HAS_NAMESPACES, reason="about bubblewrap")


def test_a_missing_runner_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CrewError, match="apt install bubblewrap"):
        runner.probe()


def test_where_apparmor_restricts_namespaces_the_fix_is_a_profile(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: Permission denied' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / "switch").write_text("1\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(runner, "_APPARMOR_SWITCH", tmp_path / "switch")
    with pytest.raises(CrewError, match=f"profile bwrap {tmp_path.resolve()}/bwrap .* userns,"):
        runner.probe()


@pytest.fixture
def home():
    for name in (".first", ".second"):
        (Path.home() / name).mkdir(parents=True)
    return Path.home().resolve()


@pytest.mark.sandbox
def test_the_probe_passes_where_the_rules_are_kept(home):
    runner.probe()
    assert sorted(path.name for path in home.iterdir()) == [".first", ".second"]


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("wrong", "fault"), [(read, "can read .*/.first"), (hide, "is kept from .*/.second")]
)
def test_a_sandbox_that_shows_all_of_home_or_none_stops_crew(home, monkeypatch, wrong, fault):
    right = runner.command

    def command(policy):
        return right(Policy(grants=[*machine.system(), *wrong(home)], cwd=policy.cwd))

    monkeypatch.setattr(runner, "command", command)
    with pytest.raises(CrewError, match=fault):
        runner.probe()
