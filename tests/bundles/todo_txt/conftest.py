import pytest


@pytest.fixture(autouse=True)
def todo(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GROUNDCREW_SOURCE_SCRATCH", str(tmp_path / "scratch"))
    monkeypatch.delenv("TODO_FILE", raising=False)
    monkeypatch.delenv("DONE_FILE", raising=False)
    return tmp_path / "todo.txt"
