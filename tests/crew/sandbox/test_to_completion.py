import pytest

from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.sandbox import to_completion
from groundcrew.sandbox.grants import machine
from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.network.denials import Denials
from groundcrew.sandbox.policy import Grant, Policy
from groundcrew.sandbox.runners import runner


@pytest.mark.parametrize("swapped", [False, True])
def test_nothing_runs_in_a_folder_that_was_swapped_for_a_link(tmp_path, swapped):
    try:
        runner.probe()
    except CrewError as error:
        pytest.skip(str(error))
    work, other = tmp_path.resolve() / "work", tmp_path.resolve() / "other"
    work.mkdir()
    other.mkdir()
    policy = Policy(
        grants=[*machine.readable({}), Grant(str(work), "write", source=str(work))],
        cwd=str(work),
        cwd_identity=f"{work.stat().st_dev}:{work.stat().st_ino}",
    )
    if swapped:
        work.rename(tmp_path / "moved")
        work.symlink_to(other)
    to_completion.run_online(
        process.run,
        policy,
        ["/bin/sh", "-c", ": > ran"],
        {},
        network=hosts.Network([]),
        denials=Denials(Log("sandbox")),
        advice="",
    )
    assert (work / "ran").exists() is not swapped
