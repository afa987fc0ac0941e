import os
from pathlib import Path
from types import SimpleNamespace

from groundcrew import git
from groundcrew.sandbox.grants import transports
from groundcrew.sandbox.policy import read


def programs_of_a_launch():
    transports._copies.clear()
    builder = SimpleNamespace(grants=[], environment={})
    transports._http(builder)
    folder = builder.environment["GIT_EXEC_PATH"]
    assert builder.grants == read(folder)
    return Path(folder)


def test_launches_share_one_copy_of_gits_programs_and_mend_it():
    folder = programs_of_a_launch()
    helper = (folder / "git-remote-https").read_text()
    (folder / "git-remote-https").write_text("#!/bin")
    (folder / "git-remote-http").unlink()
    (folder / "git-remote-http").mkdir()
    (folder / "git-sh-setup").unlink()

    assert programs_of_a_launch() == folder
    assert sorted(os.listdir(folder)) == sorted(os.listdir(git.programs_folder()))
    assert (folder / "git-remote-https").read_text() == helper
    assert (folder / "git-remote-http").is_file()
