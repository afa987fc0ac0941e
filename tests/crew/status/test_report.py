import os

import pytest
from markdown_it import MarkdownIt

from groundcrew.agents.transcripts.model import Tokens, Usage
from groundcrew.dispatch import past
from groundcrew.foundation import clock
from groundcrew.foundation.terminal import Page, columns
from groundcrew.run.record import Artifact, Event, Record
from groundcrew.status.model import Account, Problem, Reported
from groundcrew.status.report import markdown, screen, wording
from groundcrew.status.report.model import Report

NOW = "2020-01-01T00:00:00Z"


def account(task_id, title="A title " * 20, **more):
    artifacts = [Artifact("pr", "https://example.com/acme/api/pull/1234")]
    return Account(
        task_id=task_id,
        title=title,
        run_id="r_1",
        agent_profile="claude",
        condition="delivered",
        since=NOW,
        seconds=4000,
        work=[past.Work(repo="alpha", commits=1, files=2, added=1200, removed=300)],
        reported=Reported(artifacts=artifacts),
        **more,
    )


def report(tasks, problems=(), usage=None):
    return Report(
        version=1, ts=NOW, since=NOW, problems=list(problems), tasks=tasks, queued=0, usage=usage
    )


@pytest.mark.parametrize("height", [24, 50])
@pytest.mark.parametrize("needing", [0, 2, 40])
@pytest.mark.parametrize("number", [1, 9, 15, 30, 300])
@pytest.mark.parametrize("prefix", ["jira:ENG-", "github:a-long-owner/a-long-repository#"])
def test_it_fits_one_screen_and_counts_the_rest(prefix, number, needing, height):
    problem = Problem(kind="dead", message="it ended\n" * 30, command="crew resume", task_ids=["x"])
    page = Page(80, colour=False, height=height)
    screen.render(
        page, report([account(f"{prefix}{n}") for n in range(number)], [problem] * needing)
    )
    assert len(page.lines) < height
    assert max(map(columns, page.lines)) <= 80
    hidden = number - sum(prefix in line for line in page.lines)
    assert hidden < number
    assert (f"and {hidden} more task" in "\n".join(page.lines)) == bool(hidden)


def test_a_total_says_how_many_tasks_it_covers():
    priced, unpriced = Usage(Tokens(900, 100, 0, 0), 1.5), Usage(Tokens(90, 10, 0, 0))
    tasks = [account("a", usage=priced), account("b", usage=unpriced), account("c")]
    totals = wording.totals(report(tasks, usage=Usage(priced.tokens + unpriced.tokens)))
    assert totals.endswith("1,100 tokens for 2 of 3 tasks, $1.50 for 1 of 3 tasks.")
    assert wording.cells(tasks[2])[-2:] == ("?", "?")


@pytest.mark.parametrize(
    "text",
    ["<img src=x>", "![a](b) **c**", "a | b \\| c", "` <b> `", "``` <b>", "a\n\n# b", "<b>\\"],
)
def test_markdown_has_the_same_structure_whatever_the_text(text):
    def structure(words):
        problem = Problem(kind="dead", message=words, command=words, task_ids=[words])
        page = markdown.render(report([account(words, title=words)], [problem]))
        blocks = MarkdownIt("commonmark").enable("table").parse(page)
        inner = [part for block in blocks for part in block.children or ()]
        return [it.type for it in blocks], [it.content for it in inner if it.type != "code_inline"]

    assert structure(text) == structure("plain")


def test_time_leaves_out_pauses_and_is_unknown_with_no_launch():
    record = Record.new("a:1", "claude", "/work")
    assert record.seconds_launched(0) is None
    for minute, event in enumerate(["launched", "paused", "resumed", "completed", "resumed"]):
        record.events.append(Event(clock.stamp(minute * 60), event))
    assert record.seconds_launched(4 * 60 + 5) == 125


@pytest.mark.parametrize("which", ["fixture:TASK-1", "--delivered"])
def test_a_cleanup_keeps_the_past_within_its_bound(world, which):
    world.repos.clone("alpha")
    world.source().add([{"id": "TASK-1", "title": "Work", "repos": ["alpha"]}])
    world.crew.run(["start"])
    world.crew.run(["done", "--task", "fixture:TASK-1"])
    (folder := world.places.state / "past").mkdir()
    for number in range(past.MOST_KEPT):
        (folder / f"{number}.json").touch()
    world.crew.run(["cleanup", which])
    assert len(os.listdir(folder)) <= past.MOST_KEPT
    assert any(folder.glob("fixture-task-1*"))


def test_the_past_is_bounded_and_drops_its_oldest(tmp_path, monkeypatch):
    monkeypatch.setattr(past, "folder", lambda: tmp_path)
    monkeypatch.setattr(past, "MOST_KEPT", 10)
    for number in range(25):
        record = Record.new(f"a:T-{number}", "claude", "/work")
        record.description = "long " * 9999
        record.events += [Event(NOW, "progress", "long " * 999)] * 200
        past.save(past.PastRun(version=1, parting="reaped", ts=NOW, record=record, work=[]))
        os.utime(tmp_path / past.file_name(record), (number, number))
        past.prune()
    sizes = [file.stat().st_size for file in tmp_path.iterdir()]
    assert len(sizes) <= 10
    assert max(sizes) < 250_000
    assert past.latest("t-24").record.task_id == "a:T-24"
    assert past.latest("t-2") is None
