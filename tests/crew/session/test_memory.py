import subprocess
import sys

import pytest

from groundcrew.session import memory

MB = 10**6
# Four processes share 40 MB, and each has read through a mapped file of 40 MB.
FAMILY = """
import mmap, os, sys
shared = b"x" * 40_000_000
with open(sys.argv[1], "rb") as file:
    mapped = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
os.fork(), os.fork()
mapped.find(b"absent")
os.write(1, b"%d\\n" % os.getpid())
sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_shared_pages_count_once_and_files_not_at_all(tmp_path):
    if subprocess.check_output(["stat", "-fc", "%T", tmp_path]) == b"tmpfs\n":
        pytest.skip("a file in a tmpfs is memory")
    file = tmp_path / "data"
    file.write_bytes(b"y" * 40 * MB)
    with subprocess.Popen([sys.executable, "-c", FAMILY, file], stdin=-1, stdout=-1) as family:
        pids = [int(family.stdout.readline()) for _ in range(4)]
        assert sum(map(memory.at_most, pids)) > 160 * MB
        assert memory.held_beyond(pids, 70 * MB) is None
        assert 40 * MB < memory.held_beyond(pids, 30 * MB) < 70 * MB
    assert memory.held_beyond([family.pid], 0) is None
