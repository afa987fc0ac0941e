"""The pods' own entry point and probe, each in pid, mount, uts and user namespaces of its own."""

import fcntl
import signal

import pytest
from crewspec.fakes.forges.github import PASSWORD
from crewspec.fakes.trackers.base import TOKEN

from .cluster import MODEL_KEY, wait_for
from .fleet import LOOK_AROUND, REPO, Fleet, launches, runs, wait_for_launches, workspace


@pytest.fixture
def fleet(cluster, tmp_path):
    with Fleet(cluster, tmp_path) as made:
        made.set_up()
        yield made


def test_three_workers_do_each_issue_once_through_a_stop_a_kill_and_restarts(fleet):
    stopped, killed, steady = fleet.pods
    fleet.add_issues(6)
    for pod in fleet.pods:
        pod.environment["GROUNDCREW_SANDBOX"] = "off"
        pod.start()
    for pod in fleet.pods:
        wait_for_launches(pod, [1, 1])
        assert pod.probe(kind="startupProbe").returncode == 0
        assert "could not clone acme/gone" in pod.log
    assert len({slug for pod in fleet.pods for slug in runs(pod)}) == 6

    doctor = steady.execute("crew", "doctor")
    assert doctor.returncode == 0, doctor.stdout
    assert "chmod" not in doctor.stdout

    held, working = runs(stopped)
    assert stopped.execute("crew", "pause", held).returncode == 0
    assert stopped.stop(signal.SIGTERM) == 0
    assert [run["state"] for run in runs(stopped).values()] == ["paused", "paused"]
    killed.stop(signal.SIGKILL)
    assert [run["state"] for run in runs(killed).values()] == ["running", "running"]
    for slug in runs(killed):  # as a git that was killed with it leaves
        (killed.home / f"repos/{REPO}/.git/refs/heads/crew/{slug}.lock").touch()

    stopped.start()
    killed.start()
    wait_for_launches(stopped, [1, 2])
    wait_for_launches(killed, [2, 2])
    assert runs(stopped)[held]["state"] == "paused"
    assert stopped.execute("crew", "resume", held).returncode == 0
    wait_for_launches(stopped, [2, 2])

    steady.project_again()
    unconfined = steady.execute("sh", "-c", LOOK_AROUND).stdout
    assert TOKEN in unconfined
    assert PASSWORD in unconfined
    for pod in fleet.pods:
        for slug in runs(pod):
            seen = (workspace(pod, slug) / "seen").read_text(errors="replace")
            assert MODEL_KEY in seen
            assert TOKEN not in seen
            assert PASSWORD not in seen
            (workspace(pod, slug) / "finish").touch()
    issues = fleet.tracker.issues
    wait_for("deliveries", lambda: all(it.state == "In Review" for it in issues.values()))
    assert launches(steady) == [1, 1]
    for pod in fleet.pods:
        for run in runs(pod).values():
            number = int(run["taskId"].split("#")[1])
            assert pod.name in fleet.tracker.claims(number)[0]
            assert len(fleet.tracker.claims(number)) == 1
    wait_for("the pull requests", lambda: len(fleet.repo.pulls) == 6)
    assert fleet.repo.bare.git("show", f"crew/{working}:work.txt") == "work\nwork"
    assert fleet.repo.bare.git("log", "-1", "--format=%an", f"crew/{working}") == "crew"


def test_the_probe_fails_for_a_stuck_watcher_or_a_lost_tmux_or_sandbox_and_not_for_a_tracker(fleet):
    pod = fleet.pods[0]
    fleet.tracker.faults += ["outage"] * 1000
    pod.start()
    wait_for("a failed poll", lambda: "is unavailable" in pod.log)
    assert pod.probe("--patience=5").returncode == 0

    with (pod.state / "locks/admission").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        fleet.add_issues(1)
        fleet.tracker.faults.clear()
        wait_for("the probe to fail", lambda: "stuck" in pod.probe("--patience=5").stderr)
    wait_for_launches(pod, [1])
    assert pod.probe("--patience=5").returncode == 0

    assert pod.execute("sh", "-c", "rm /tmp/tmux-*/default").returncode == 0
    assert "not on this tmux server" in pod.probe().stderr
    pod.stop(signal.SIGTERM)
    pod.start()
    wait_for_launches(pod, [2])
    assert pod.probe().returncode == 0

    broken = pod.home / "broken/bwrap"
    broken.parent.mkdir()
    broken.symlink_to("/bin/false")
    pod.environment["PATH"] = f"/home/crew/broken:{pod.environment['PATH']}"
    assert "the sandbox cannot start" in pod.probe().stderr


def test_with_the_usual_masked_proc_a_worker_exits_and_claims_nothing(fleet):
    pod = fleet.pods[0]
    fleet.add_issues(1)
    pod.security["procMount"] = "Default"
    pod.environment["GROUNDCREW_SANDBOX"] = "off"
    pod.start()
    assert pod.wait() == 1
    assert "the sandbox cannot start" in pod.log
    assert fleet.tracker.exchanges == []
