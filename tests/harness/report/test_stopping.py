"""A run that is cut short never leaves reports that look green."""

import json
import os
import signal
from xml.etree import ElementTree

import pytest
from crewspec.report import folder
from crewspec.report.results import load
from crewspec.world.polling import Expect

STEPS = """
    import pathlib, time
    from crewspec.report import writer
    from pytest_bdd import then

    writer.REFRESH_SECONDS, writer.REFRESH_SHARE = {refresh}, 1e9

    @then("it is quick")
    def quick():
        pass

    @then("it hangs")
    def hangs():
        pathlib.Path("hanging").touch()
        time.sleep(600)
    """


@pytest.fixture
def stop(author, results_of):
    """Ends a run during its second scenario of three, where a green run has left its reports."""
    reports = author.path / "reports"
    folder.write(reports, results_of({"OLD-1": "passed"}))
    (reports / "junit.xml").write_text('<testsuites><testcase name="OLD-1"/></testsuites>')
    author.write(
        "a.feature", "Feature: A\nScenario: 1\nThen it is quick\nScenario: 2\nThen it hangs"
    )
    author.write(
        "b.feature", "Feature: B\nScenario: 3\nThen it is quick\nScenario: x\nThen it hangs"
    )

    def stop(number, *options, refresh=600):
        author.write("conftest.py", STEPS.format(refresh=refresh))
        with author.start("run", "a.feature", "b.feature:2", *options) as run:
            try:
                Expect(120).eventually("the step to hang", (author.path / "hanging").exists)
                if options:  # a worker may be ahead of the main process
                    Expect(120).eventually("a result", lambda: load(reports).scenarios)
            finally:
                os.killpg(run.pid, number)
            run.stdout.read()
        files = [path for path in reports.iterdir() if path.name != ".gitignore"]
        assert [path.name for path in files if "OLD-1" in path.read_text()] == []
        assert "<title>✕" in (reports / "index.html").read_text()
        assert ElementTree.parse(reports / "junit.xml").find(".//error") is not None
        last = json.loads((reports / "cucumber.ndjson").read_text().splitlines()[-1])
        assert last["testRunFinished"]["success"] is False
        return run.returncode, load(reports)

    return stop


@pytest.mark.parametrize(
    ("number", "cause", "options"),
    [(signal.SIGINT, "Ctrl-C", []), (signal.SIGTERM, "SIGTERM", ["-n", "1"])],
)
def test_a_stopped_run_names_what_did_not_run(stop, number, cause, options):
    code, results = stop(number, *options, refresh=0)
    assert code == 128 + number
    assert results.problems == [f"The run was stopped by {cause}: 2 of 3 tests did not run."]
    assert [(each.feature, each.name, each.status) for each in results.selected] == [
        ("A", "1", "passed"),
        ("A", "2", "not run"),
        ("B", "3", "not run"),
    ]
    assert (results.left_out, results.stopped, results.unfinished) == (1, True, False)


def test_a_run_that_is_killed_at_once_has_already_taken_the_last_ones_place(stop):
    _, results = stop(signal.SIGKILL)
    assert (results.unfinished, results.selected) == (True, [])


def test_a_run_that_is_killed_later_shows_how_far_it_had_got(stop):
    _, results = stop(signal.SIGKILL, refresh=0)
    assert [each.name for each in results.scenarios] == ["1"]
    assert ["under way" in each.message for each in results.not_run] == [True, False]
