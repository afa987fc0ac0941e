import os

from groundcrew import git
from groundcrew.git import config_file


def test_git_reads_back_whatever_was_written(tmp_path):
    settings = [
        ("core.editor", ' vi "a b" \\ # not a comment; '),
        ("alias.two", "!one\ntwo\tthree"),
        ("credential.helper", ""),
        ("credential.helper", "second"),
        ('url.https://a.example/"B"\\c.insteadof', "short:"),
        ("core.pager", os.fsdecode(b"caf\xe9")),
        ("branch.Fix/v1.2.remote", "origin"),
    ]
    config_file.write(tmp_path, "config", settings)
    assert git.Git(tmp_path, {}).config("--file", "config") == settings


def test_a_key_with_no_value_is_true(tmp_path):
    (tmp_path / "config").write_text("[core]\nbare\n")
    assert git.Git(tmp_path, {}).config("--file", "config") == [("core.bare", "true")]
