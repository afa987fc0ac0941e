import pytest

from groundcrew.bundles.kit.protocol import SourceError

from .calls import ids, tasks


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Fix it repo:a", {"title": "Fix it", "repos": ["a"]}),
        ("(A) 2026-01-02 Fix it +web @desk @crew", {"title": "Fix it +web @desk", "priority": 26}),
        ("  (z) Fix it @Crew", {"title": "Fix it", "priority": 1}),
        ("Fix (A) it agent:codex", {"title": "Fix (A) it", "agent": "codex"}),
        ("x 2026-01-03 2026-01-02 Fix it @crew", {"title": "Fix it", "terminal": True}),
        ("xylophone @crew", {"title": "xylophone"}),
        ("#12 again @crew", {"title": "#12 again"}),
        ("Fix Repos:a,b/c repo:a repo:d", {"title": "Fix", "repos": ["a", "b/c", "d"]}),
        ("Fix repos:a, b agent:c", {"title": "Fix", "repos": ["a", "b"], "agent": "c"}),
        ("Fix repos:a, agent:c", {"title": "Fix", "repos": ["a"], "agent": "c"}),
        ("Café\u00a0repo:é", {"title": "Café", "repos": ["é"]}),
        ("See http://h/?repo:a id://x @crew", {"title": "See http://h/?repo:a id://x"}),
        ("Fix due:2026-01-01 t:2000-01-01 blocked:no @crew", {"title": "Fix due:2026-01-01"}),
    ],
)
def test_a_line_is_read(todo, line, expected):
    todo.write_text(f"{line} id:1\n")
    assert tasks() == [{"id": "1", **expected}]


@pytest.mark.parametrize(
    "line",
    [
        "buy milk",
        "ask @crewmate",
        "me@crew",
        "see https://h/repo:a",
        "travel agent: call",
        "a id:1",
    ],
)
def test_other_lines_are_not_tasks(todo, line):
    todo.write_text(f"{line}\nwork @crew id:work\n")
    assert ids() == ["work"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Fix @crew blocked:yes", "blocked:yes"),
        ("Fix @crew blocked:a,b\nx first id:a\nsecond id:b", "has blocked:b"),
        ("Fix @crew t:2999-01-01", "starts on 2999-01-01"),
        ("X 2026-01-01 Fix @crew", 'write "x"'),
        ("# Fix @crew", 'starts with "#"'),
        ("- [x] Fix @crew", 'starts with "- [x]"'),
        ("Fix @crew agent: codex", '"agent:" with no value'),
        ("Fix repo: alpha", '"repo:" with no value'),
        ("Caf\udce9 @crew", "line 1 is not UTF-8"),
        ("Fix @crew id:1 crew:delivered\nCopy @crew id:1", "lines 1 and 2 both have id:1"),
    ],
)
def test_a_blocked_task_says_why(todo, text, reason):
    todo.write_text(text, errors="surrogateescape")
    (task,) = tasks()
    assert task["blocked"]
    assert reason in task["blockedReason"]


def test_ticking_off_a_blocker_frees_the_task(todo):
    todo.write_text("Fix @crew id:1 blocked:a,B\nx first id:a\nx second id:b\n")
    assert tasks() == [{"id": "1", "title": "Fix"}]


def test_a_missing_file_is_an_empty_backlog(todo):
    assert tasks() == []
    assert not todo.exists()


def test_unusable_files_are_explained(todo, monkeypatch):
    todo.write_text("Fix @crew", encoding="utf-16")
    with pytest.raises(SourceError, match="save it as UTF-8"):
        tasks()
    monkeypatch.setenv("TODO_FILE", str(todo.parent))
    with pytest.raises(SourceError, match="is a folder"):
        tasks()
    monkeypatch.setenv("TODO_FILE", "todo.txt")
    with pytest.raises(SourceError, match="starts with / or ~/"):
        tasks()


def test_after_names_a_task_or_waits_for_a_persons_line(todo):
    todo.write_text("Sign id:sign\nA @crew after:Sign\nB @crew AFTER:a\nRest after: lunch @crew\n")
    for_person, chained, prose = tasks()
    assert "not ticked off" in for_person["blockedReason"]
    assert (chained["title"], chained["after"]) == ("B", ["a"])
    assert prose == {"id": prose["id"], "title": "Rest after: lunch"}
    todo.write_text("x " + todo.read_text())
    assert not {"blocked", "after"} & set(tasks()[0])
