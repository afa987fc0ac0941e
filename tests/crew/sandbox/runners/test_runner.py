import pytest

from groundcrew.foundation.errors import CrewError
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
