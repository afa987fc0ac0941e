from groundcrew.dispatch.edits import Edits


def test_a_save_counts_only_once_the_file_stands_still(tmp_path):
    file = tmp_path / "todo.txt"
    file.write_text("one")
    edits = Edits([file, tmp_path / "absent"])
    assert edits.finished() == set()
    file.write_text("")
    assert edits.finished() == set()
    file.write_text("one\ntwo")
    assert edits.finished() == set()
    assert edits.finished() == {file}
