import os
import threading

import pytest

from groundcrew.bundles.todotxt import storage
from groundcrew.bundles.todotxt.storage import TodoFile

BEFORE = b"milk\ntask\neggs\nbread\n"
AFTER = b"milk\ntask id:1\neggs\nbread\n"


class Killed(BaseException):
    pass


@pytest.fixture
def path(tmp_path):
    (tmp_path / "todo.txt").write_bytes(BEFORE)
    return tmp_path / "todo.txt"


@pytest.fixture
def file(path):
    return TodoFile(str(path), str(path.with_name("journal")))


def replace(old, new):
    return lambda content: (content.index(old), old, new)


def die_after(count, monkeypatch, file, plan):
    def torn(descriptor, offset, data, end):
        os.pwrite(descriptor, data.ljust(end - offset, b"\n")[:count], offset)
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(storage, "_overwrite", torn)
        with pytest.raises(Killed):
            file.edit(plan)


def test_links_and_mode_are_kept(path):
    path.chmod(0o640)
    link = path.with_name("link.txt")
    link.symlink_to(path)
    inode = path.stat().st_ino
    TodoFile(str(link), str(path.with_name("journal"))).edit(replace(b"task", b"task id:1"))
    assert path.read_bytes() == AFTER
    assert (path.stat().st_ino, path.stat().st_mode & 0o777) == (inode, 0o640)
    assert sorted(os.listdir(path.parent)) == ["link.txt", "todo.txt"]


@pytest.mark.parametrize("by_rename", [False, True])
def test_a_save_made_meanwhile_is_kept(path, file, by_rename):
    def plan(content):
        if content == BEFORE:
            target = path.with_name("draft") if by_rename else path
            target.write_bytes(b"new\n" + BEFORE)
            target.replace(path)
        return replace(b"task", b"task id:1")(content)

    file.edit(plan)
    assert path.read_bytes() == b"new\n" + AFTER


def test_lines_appended_meanwhile_are_kept(path, file):
    added = []
    stop = threading.Event()

    def append():
        with path.open("ab", buffering=0) as end:
            while not stop.is_set() and len(added) < 50_000:
                added.append(b"line %d\n" % len(added))
                end.write(added[-1])

    appender = threading.Thread(target=append)
    appender.start()
    try:
        for _ in range(20):
            file.edit(replace(b"task", b"task!"))
    finally:
        stop.set()
        appender.join()
    assert path.read_bytes() == BEFORE.replace(b"task", b"task" + b"!" * 20) + b"".join(added)


@pytest.mark.parametrize("written", range(0, 22, 3))
@pytest.mark.parametrize("new", [b"task id:1", b"t"])
def test_a_write_cut_short_is_finished_by_the_next_read(file, monkeypatch, written, new):
    die_after(written, monkeypatch, file, replace(b"task", new))
    assert file.read() == BEFORE.replace(b"task", new)


def test_an_edit_after_a_crash_wins_and_the_old_text_is_saved(path, file, monkeypatch, capsys):
    die_after(12, monkeypatch, file, replace(b"task", b"task id:1"))
    path.write_bytes(b"rewritten\n")
    assert file.read() == b"rewritten\n"
    (backup,) = path.parent.glob("journal.*.txt")
    assert backup.read_bytes() == BEFORE
    assert str(backup) in capsys.readouterr().err
