"""What a worker decides from what it finds: whose start it is, and how much memory there is."""

import pytest

from groundcrew.foundation import boot, worker_lock
from groundcrew.foundation.locks import Lock
from groundcrew.session.memory import cgroup_limits


@pytest.mark.parametrize(
    ("then", "now", "is_another"),
    [
        ("a", "a", False),
        ("a", "b", True),
        ("a/1", "a/1", False),
        ("a/1", "a/2", True),
        ("a/1", "b", True),
        ("a", "a/1", False),
        ("a/1", "a", False),
    ],
)
def test_a_restart_is_another_kernel_or_another_worker(then, now, is_another):
    assert boot.is_another(then, now) == is_another


def test_the_lock_file_of_a_killed_worker_counts_for_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    plain, lock = boot.current(), Lock(worker_lock.NAME)
    lock.acquire()
    lock.sign("life")
    assert boot.current() == f"{plain}/life"
    with lock.handing_over():  # to nobody, so it is closed and its file stays
        pass
    assert lock.holder() == "life"
    assert boot.current() == plain


@pytest.mark.parametrize(
    ("membership", "files", "limits"),
    [
        ("0::/\n", {"memory.max": "8"}, [8]),
        ("0::/\n", {"memory.max": "max"}, []),
        ("0::/pod/a:b\n", {"pod/a:b/memory.max": "max", "pod/memory.max": "6"}, [6]),
        ("0::/pod/box\n", {"pod/box/memory.max": "4", "pod/other/memory.max": "1"}, [4]),
        ("4:memory:/pod/box\n1:cpu:/\n0::/\n", {"memory/memory.limit_in_bytes": "5"}, [5]),
        ("4:cpu,memory:/box\n", {"memory/box/memory.limit_in_bytes": "3"}, [3]),
        ("", {}, []),
    ],
)
def test_memory_follows_the_cgroup(tmp_path, membership, files, limits):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert list(cgroup_limits(membership, tmp_path)) == limits
