import pytest

from groundcrew.setup.base_directory import guess_base


@pytest.mark.parametrize(
    ("clones", "here", "base"),
    [
        (["stuff/a"], "stuff", "stuff"),
        (["stuff/acme/a"], "stuff", "stuff"),
        (["stuff/a"], "stuff/a/src", "stuff"),
        (["code/a"], "", "code"),
        (["", "src/a"], "notes", "src"),  # the home folder is itself under git
        ([".oh-my-zsh"], "", "dev"),
    ],
)
def test_the_base_that_is_guessed(tmp_path, monkeypatch, clones, here, base):
    for clone in clones:
        (tmp_path / clone / ".git").mkdir(parents=True)
    (tmp_path / here).mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / here)
    assert guess_base() == tmp_path / base
