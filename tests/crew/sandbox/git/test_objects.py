import os

import pytest

from groundcrew.sandbox.git import objects

NAME = f"objects/ab/{'c' * 38}"


@pytest.fixture
def made(tmp_path):
    file = tmp_path / "own/sandbox" / NAME
    file.parent.mkdir(parents=True)
    return file


def carried(tmp_path):
    objects.carry(tmp_path / "own", tmp_path / "git")
    return tmp_path / "git" / NAME


def test_the_clone_gets_a_copy_on_which_the_agent_has_no_hold(made, tmp_path):
    made.write_text("content")
    os.link(made, tmp_path / "held")
    copy = carried(tmp_path)
    (tmp_path / "held").write_text("changed")
    assert copy.read_text() == "content"
    assert not made.exists()


def test_an_object_of_the_clone_is_never_replaced(made, tmp_path):
    made.write_text("first")
    carried(tmp_path)
    made.write_text("second")
    assert carried(tmp_path).read_text() == "first"


@pytest.mark.parametrize("depth", range(4))
def test_nothing_is_taken_from_behind_a_link(made, tmp_path, depth):
    made.write_text("private")
    link = [made, *made.parents][depth]
    link.symlink_to(link.rename(tmp_path / "elsewhere"))
    assert not carried(tmp_path).exists()
    assert made.read_text() == "private"


def test_a_pipe_does_not_hold_it_up(made, tmp_path):
    os.mkfifo(made)
    assert not carried(tmp_path).exists()
