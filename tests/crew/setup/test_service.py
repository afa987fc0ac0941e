import os
import plistlib
import shutil
import subprocess
import sys

import pytest

from groundcrew.setup.service import launchd, systemd

AWKWARD = '/opt/my tools/100%h/$HOME/"a\\b"/café\nExecStartPre=/bin/false'
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd here")


@needs_systemd
def test_systemd_reads_the_unit_as_it_was_meant(tmp_path):
    python = tmp_path / "my 100% $venv/python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    unit = tmp_path / systemd.NAME
    unit.write_bytes(systemd.render([str(python), "-m", "groundcrew"], {"PATH": AWKWARD}))
    own = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}

    def verify(**more):
        argv = ["systemd-analyze", "--user", "--man=no", "verify", str(unit)]
        return subprocess.run(argv, env=own | more, capture_output=True, text=True, check=True)

    assert systemd.NAME not in verify().stderr
    understood = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Environment: PATH={AWKWARD}\n" in understood
    assert "KillMode: process" in understood
    assert "OOMPolicy: continue" in understood


def test_the_plist_holds_its_words_and_spares_the_agents():
    job = plistlib.loads(launchd.render([AWKWARD, "<&>"], {"PATH": AWKWARD}))
    assert job["ProgramArguments"] == [AWKWARD, "<&>"]
    assert job["EnvironmentVariables"] == {"PATH": AWKWARD}
    assert job["Label"] == launchd.file().stem
    assert job["RunAtLoad"] is job["KeepAlive"] is job["AbandonProcessGroup"] is True
