import subprocess

import psutil
from crewspec.world import processes


def test_a_process_that_hides_its_environment_is_found_by_its_arguments(tmp_path, monkeypatch):
    def denied(process):
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "environ", denied)
    argv = ["sh", "-c", "echo up; read line", f"{tmp_path}/socket"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert [found.pid for found in processes.living_in(tmp_path)] == [child.pid]
