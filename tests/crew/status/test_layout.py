from itertools import combinations

import pytest
from rich.text import Text

from groundcrew.foundation import clock
from groundcrew.foundation.terminal import Page
from groundcrew.status.dashboard import rows
from groundcrew.status.gather import disagreements
from groundcrew.status.model import Overview, Reported, RunView, Slots, Waiting
from groundcrew.status.overview import render
from groundcrew.workspace.observe import Observed

TODO_IDS = ["todo-txt:fix-the-date-2806f1", "todo-txt:document-the-deploym-7d6ab9"]
LONG_ID = "github:a-rather-long-organisation/infrastructure-terraform-modules#12345"


def run_of(task_id, *, state="running", changed=()):
    seen = Observed(
        repo="api", present=True, commits=[], dirty=[], changed=[*changed], added=0, removed=0
    )
    return RunView(
        task_id=task_id,
        title="Document the deployment process for the new region",
        run_id="r_00000000",
        agent_profile="mine",
        state=state,
        outcome="delivered" if state == "complete" else None,
        condition="delivered" if state == "complete" else state,
        since=clock.now(),
        session_name="crew-x",
        session="alive",
        workspace_directory="/w",
        observed=[seen],
        reported=Reported(artifacts=[]),
    )


def overview_of(runs, queued=()):
    return Overview(
        version=1,
        ts=clock.now(),
        base_directory="/dev",
        sandbox="on",
        watching=True,
        slots=Slots(used=1, maximum=4),
        problems=list(disagreements.collisions(runs)),
        runs=runs,
        queue=[Waiting(task_id=it, title="Later", reason="slots-full") for it in queued],
        sources=[],
    )


def lines_of(overview, width=80):
    page = Page(width, colour=False)
    render(page, overview)
    return page.lines


def starts_of(word, lines):
    return [line.index(word) for line in lines if word in line]


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize("ids", [TODO_IDS, [*TODO_IDS, LONG_ID], [LONG_ID]])
def test_real_ids_are_whole_and_aligned_inside_the_margin(ids, width):
    lines = lines_of(overview_of([run_of(it) for it in ids], [f"{it}0" for it in ids]), width)
    assert max(map(len, lines)) <= width
    assert set(ids) <= set(" ".join(lines).split())
    for word in ("running", "Document", "slots-full"):
        starts = starts_of(word, lines)
        assert starts == [starts[0]] * len(ids)


@pytest.mark.parametrize("ids", [TODO_IDS, [*TODO_IDS, LONG_ID]])
def test_the_dashboard_has_one_aligned_line_a_row(ids):
    listed = rows.rows_of(overview_of([run_of(it) for it in ids]))
    lines = [Text.from_ansi(line).plain for line in rows.table(listed, 76)]
    assert max(map(len, lines)) <= 76
    assert len(set(starts_of("Document the", lines))) == 1
    assert all(it[-15:] in line for it, line in zip(ids, lines, strict=True))


def test_many_collisions_are_summed_up_with_those_of_unfinished_runs_first():
    pairs = [f"{a}-{b}.py" for a, b in combinations("abcdefg", 2)]
    runs = [
        run_of(f"s:{name}", state="complete", changed=[p for p in pairs if name in p[:3]])
        for name in "abcdefg"
    ]
    runs += [run_of(task_id, changed=["late.py"]) for task_id in ("s:y", "s:z")]
    shown = [line for line in lines_of(overview_of(runs)) if "collision:" in line]
    assert len(shown) == 6
    assert "late.py" in shown[0]
    assert "17 more" in shown[-1]


def test_new_files_that_git_has_not_counted_are_not_said_to_be_empty():
    assert "+0" not in "".join(lines_of(overview_of([run_of("s:1", changed=["new.md"])])))
