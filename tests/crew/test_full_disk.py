"""Runs the scenarios that mount a small disk, in the mount namespace that they need."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FEATURE = Path(__file__).parents[2] / "scenarios/extended/workspaces/full-disk.feature"


@pytest.mark.sandbox
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has mount namespaces")
def test_the_scenarios_of_a_full_disk_pass(tmp_path):
    run = subprocess.run(
        ["unshare", "-Urm", sys.executable, "-m", "pytest", "-q", FEATURE],
        cwd=tmp_path,
        env=os.environ | {"CREWSPEC_MAY_MOUNT": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "skipped" not in run.stdout
