import re

import pytest
from crewspec.report import compare, results


@pytest.fixture
def saved(tmp_path, results_of):
    def save(name, statuses, encoding="utf-8"):
        path = tmp_path / name
        path.write_text(results.dumps(results_of(statuses, crew=f"crew of {name}")), encoding)
        return str(path)

    return save


def test_each_kind_of_change_is_named(saved, capsys):
    a = saved(
        "a", {"X-1": "passed", "X-2": "passed", "X-3": "failed", "X-4": "passed", "X-5": "passed"}
    )
    b = saved(
        "b", {"X-1": "passed", "X-2": "failed", "X-3": "passed", "X-4": "skipped", "X-6": "passed"}
    )
    assert compare.main([a, b]) == 1
    out = capsys.readouterr().out
    assert re.search(r"passed +500 ms +failed +500 ms +worse +X-2", out)
    assert "B fails at: Then X-2 holds" in out
    assert "1 worse, 1 better, 1 now skipped, 1 only in A, 1 only in B, 1 the same" in out


def test_changed_leaves_out_the_rest_and_an_improvement_exits_0(saved, capsys):
    a = saved("a", {"X-1": "passed", "X-2": "failed"})
    b = saved("b", {"X-1": "passed", "X-2": "passed"})
    assert compare.main([a, b, "--changed"]) == 0
    assert "X-1" not in capsys.readouterr().out


def test_a_run_that_stopped_early_is_worse_though_a_smaller_one_is_not(saved, results_of, tmp_path):
    a, b = saved("a", {"X-1": "passed", "X-2": "passed"}), saved("b", {"X-1": "passed"})
    assert compare.main([a, b]) == 0
    stopped = results_of({"X-1": "passed"})
    stopped.problems = ["The run stopped early"]
    (tmp_path / "b").write_text(results.dumps(stopped))
    assert compare.main([a, b]) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_folder_or_a_file_saved_by_an_editor_will_do(saved, tmp_path, encoding):
    path = saved("results.json", {"X-1": "passed"}, encoding)
    assert compare.main([str(tmp_path), path]) == 0


def test_names_cannot_drive_the_terminal(saved, capsys):
    path = saved("a", {"X-1\x1b[2J": "passed"})
    compare.main([path, path])
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (None, "cannot read"),
        ("", "is damaged"),
        ("[]", "does not hold crewspec's results"),
        ('{"format": "crewspec-results", "version": 2}', "version 2"),
        ('{"format": "crewspec-results", "version": 1}', "missing required field"),
    ],
)
def test_a_file_that_is_no_results_is_named(tmp_path, capsys, text, problem):
    path = tmp_path / "odd.json"
    if text is not None:
        path.write_text(text)
    with pytest.raises(SystemExit, match="2"):
        compare.main([str(path), str(path)])
    said = capsys.readouterr().err
    assert problem in said
    assert "odd.json" in said


def test_files_that_share_a_title_and_a_name_are_kept_apart(results_of, tmp_path, capsys):
    def run(name, statuses):
        saved = results_of({f"X-{n}": status for n, status in enumerate(statuses.values())})
        for scenario, path in zip(saved.scenarios, statuses, strict=True):
            scenario.id, scenario.label, scenario.path = None, "It works", path
        (tmp_path / name).write_text(results.dumps(saved))
        return str(tmp_path / name)

    before = run("before", {"a.feature": "passed", "b.feature": "failed"})
    swapped = run("swapped", {"a.feature": "failed", "b.feature": "passed"})
    assert compare.main([before, swapped]) == 1
    assert re.search(
        r"\(a.feature\)\n.* worse .*\(b.feature\)\n.* better ", capsys.readouterr().out, re.S
    )
    assert compare.main([before, run("part", {"b.feature": "failed"})]) == 0
    moved = run("moved", {"spec/a.feature": "failed", "spec/b.feature": "failed"})
    assert compare.main([before, moved]) == 1
