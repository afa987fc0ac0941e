import pytest

from groundcrew.sandbox.git.refs import MirroredRef

A, B, C = (letter * 40 + "\n" for letter in "abc")


@pytest.fixture
def ref(tmp_path):
    ref = MirroredRef(str(tmp_path / "git"), "refs/heads/crew/t-1", str(tmp_path / "own"))
    ref.real.parent.mkdir(parents=True)
    ref.own.parent.mkdir()
    ref.real.write_text(A)
    ref.sync(lambda: None)
    return ref


def both(ref):
    ref.sync(lambda: None)
    return ref.real.read_text(), ref.own.read_text()


@pytest.mark.parametrize("side", ["real", "own"])
def test_either_side_follows_the_other(ref, side):
    getattr(ref, side).write_text(B)
    assert both(ref) == (B, B)


def test_if_both_moved_the_users_commit_stays_in_the_reflog(ref, tmp_path):
    ref.real.write_text(B)
    ref.own.write_text(C)
    assert both(ref) == (C, C)
    assert (tmp_path / "git/logs" / ref.name).read_text().startswith(f"{B[:-1]} {C[:-1]} ")


def test_a_packed_ref_is_not_taken_for_one_with_a_longer_name(ref, tmp_path):
    ref.real.unlink()
    (tmp_path / "git/packed-refs").write_text(f"{C[:-1]} {ref.name}0\n{B[:-1]} {ref.name}\n")
    ref.sync(lambda: None)
    assert ref.own.read_text() == B


@pytest.mark.parametrize("text", ["ref: refs/heads/main\n", "0" * 40 + "\n", ""])
def test_only_an_object_id_leaves_the_sandbox(ref, text):
    ref.own.write_text(text)
    assert both(ref) == (A, A)


def test_a_link_is_neither_read_nor_written_through(ref, tmp_path):
    (tmp_path / "elsewhere").write_text(B)
    ref.own.unlink()
    ref.own.symlink_to(tmp_path / "elsewhere")
    assert both(ref) == (A, A)
    assert (tmp_path / "elsewhere").read_text() == B


def test_a_lock_that_a_killed_crew_left_is_taken_over(ref):
    lock = ref.real.with_name("t-1.lock")
    lock.symlink_to("held-by-crew")
    ref.own.write_text(B)
    assert both(ref) == (B, B)
    assert not lock.is_symlink()


def test_the_branch_stays_if_its_objects_cannot_be_carried(ref):
    def full_disk():
        raise OSError("No space left on device")

    ref.own.write_text(B)
    ref.sync(full_disk)
    assert ref.real.read_text() == A


def test_it_waits_for_the_users_git(ref):
    lock = ref.real.with_name("t-1.lock")
    lock.touch()
    ref.own.write_text(B)
    assert both(ref) == (A, B)
    lock.unlink()
    assert both(ref) == (B, B)
