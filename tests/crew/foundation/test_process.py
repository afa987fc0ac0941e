import os
import signal
import time

import psutil

from groundcrew.foundation import process


def sh(script, **limits):
    return process.run(["/bin/sh", "-c", script], **limits)


def has_ended(pid):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_input_larger_than_a_pipe_goes_through():
    data = os.urandom(1_000_000)
    assert process.run(["cat"], stdin=data).stdout == data


def test_a_child_need_not_read_its_input():
    finished = sh("echo no >&2; exit 3", stdin=bytes(1_000_000))
    assert (finished.exit_code, finished.complaint, finished.ok) == (3, "no", False)


def test_a_child_that_hangs_is_cut_off_with_children_that_ignore_sigterm():
    finished = sh("trap '' TERM; sleep 600 & echo $!; wait", timeout=1)
    assert finished.cut_off == "time"
    assert has_ended(int(finished.stdout))


def test_a_child_that_closes_its_output_and_hangs_is_cut_off():
    assert sh("exec >&- 2>&-; sleep 600", timeout=0.2).cut_off == "time"


def test_a_flood_is_cut_off():
    finished = process.run(["yes"], max_output=100_000)
    assert finished.cut_off == "output"
    assert len(finished.stdout) < 200_000


def test_a_daemon_left_on_the_pipes_is_not_waited_for():
    finished = sh("sleep 600 & echo $!", timeout=60)
    os.kill(int(finished.stdout), signal.SIGKILL)
    assert finished.ok
