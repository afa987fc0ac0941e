"""`crewspec run`, from a user's own folder."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from crewspec.world.polling import Expect
from crewspec.world.processes import living_in

TRUE = shutil.which("true")
FAILING = """
    Feature: Mine
      @MINE-01
      Scenario: It goes wrong
        Given a session for "T-1" that crew did not start
        When I ask for the status
        Then the output mentions "stray"
        And it succeeds
    """


@pytest.mark.parametrize("crew", ["true", pytest.param("false", marks=pytest.mark.long)])
def test_the_whole_catalog_is_red_against_a_crew_that_does_nothing(author, crew):
    # With an hour to wait, this ends only because no step waits for what cannot come.
    result = author.crewspec("run", "--crew", crew, "--wait", "3600", "-m", "catalog")
    counts = {
        word: int(n) for n, word in re.findall(r"(\d+) (\w+)", result.stdout.splitlines()[-1])
    }
    assert "passed" not in counts
    assert "conversation scenarios left out" not in result.stdout
    assert counts["failed"] + counts.get("skipped", 0) == 54
    assert re.findall(r"^_+ (\S+) _+$", result.stdout, re.MULTILINE) == ["DISPATCH-01"]
    assert "also failed: DISPATCH-02, DISPATCH-03," in result.stdout
    assert f"crewspec next --crew {crew}\n" in result.stdout
    assert len(result.stdout.splitlines()) < 90
    sections = re.findall(r"^(\w+).* 0/\d", result.stdout, re.MULTILINE)
    assert (sections[0], sections[-2:]) == ("Dispatch", ["Sandbox", "All"])


def test_a_packaged_scenario_is_run_by_the_name_that_the_summary_gives_it(author):
    name = "catalog/crash.feature::CRASH-02"
    output = author.crewspec("run", name, "--crew", TRUE, "-n", "1").stdout
    assert f"FAILED {name}" in output
    assert " 1 failed in " in output
    assert "54 tests collected" in author.crewspec("run", "catalog", "-m", "catalog", "--co").stdout
    author.write("catalog/my.feature", FAILING)
    assert " 1 test collected" in author.crewspec("run", "catalog", "--co").stdout


def test_a_new_feature_passes_and_is_never_overwritten(author):
    assert author.crewspec("new", "features").returncode == 0
    result = author.crewspec("run", "features")
    assert re.search(r"My first scenario +1/1", result.stdout), result.stdout
    mine = author.write("features/first.feature", "mine")
    assert author.crewspec("new", "features").returncode == 1
    assert mine.read_text() == "mine"


def test_own_steps_and_conftest_work_in_a_file_as_windows_saves_it(author):
    author.write("conftest.py", "import pytest\n@pytest.fixture\ndef word(): return 'wet'\n")
    author.write("steps/_shared.py", "NAME = 'sky'\n")
    author.write(
        "steps/weather.py",
        """
        from crewspec.steps import given
        from ._shared import NAME

        @given("it rains", example="it rains")
        def rains(world, word):
            (world.home / NAME).write_text(word)
        """,
    )
    feature = author.write("features/deep/my.feature", "")
    lines = ["Feature: f", "@size:3", "Scenario: s", "Given it rains", 'Then "~/sky" exists']
    feature.write_text("\r\n\t".join(lines), "utf-8-sig")
    result = author.crewspec("run", "features", "--crew", TRUE, "-m", "size", "--strict-markers")
    assert result.returncode == 0, result.stdout
    assert "1 passed" in result.stdout


def test_pytest_bdds_converters_fixtures_and_hooks_work(author):
    author.write(
        "conftest.py",
        """
        from pytest_bdd import given, parsers, then

        @given(parsers.parse("a number {n}"), converters={"n": int}, target_fixture="number")
        def a_number(n, tmp_path):
            yield n
            print("cleared up")

        @then(parsers.parse("it is {wanted:d}"))
        def it_is(number, wanted):
            assert number == wanted

        def pytest_bdd_after_step(step, step_func_args):
            print("after", step.name, sorted(step_func_args))

        def pytest_bdd_step_error(step, exception):
            print("error in", step.name)
        """,
    )
    author.write(
        "f.feature", "Feature: f\nScenario: s\nGiven a number 3\nThen it is 3\nAnd it is 4"
    )
    output = author.crewspec("run").stdout
    assert (
        "after a number 3 ['n', 'tmp_path']\nafter it is 3 ['number', 'wanted']\nerror in it is 4\n"
    ) in output
    assert "assert 3 == 4" in output
    assert "cleared up" in output


def test_an_authors_plain_assert_and_bug_are_both_explained(author):
    author.write(
        "steps/sums.py",
        """
        from pytest_bdd import then

        @then("it adds up")
        def adds_up():
            total = 1 + 1
            assert total == 3

        @then("it divides")
        def divides():
            1 / 0
        """,
    )
    author.write(
        "f.feature", "Feature: f\nScenario: a\nThen it adds up\nScenario: b\nThen it divides"
    )
    output = author.crewspec("run", ".").stdout
    assert "assert 2 == 3" in output
    assert (
        f"ZeroDivisionError: division by zero\nraised at {author.path}/steps/sums.py:10" in output
    )


def test_an_authors_slips_fail_and_are_named(author):
    slips = {
        'And nothing is provisioned for "TSAK-1"': "TSAK-1 in the backlog",
        'And the source heard nothing about "TASK-2"': "TASK-2 in the backlog",
        'And the server "api" was never reached': 'an earlier step: Given a loopback server "api"',
        'And cloned repos "alpha" and "alpha"': "no clone of alpha yet",
        'And the settings:\n"""\n- git\n"""': "a mapping",
    }
    start = "Given a backlog of 1 task\nWhen the orchestrator ticks\nThen it succeeds"
    scenarios = [f"Scenario: s{n}\n{start}\n{slip}\n" for n, slip in enumerate(slips)]
    author.write("my.feature", "Feature: f\n" + "".join(scenarios))
    output = author.crewspec("run", ".", "--crew", TRUE).stdout
    assert [said for said in slips.values() if f"expected: {said}" not in output] == []


def test_help_shows_our_options_and_not_all_of_pytests(author):
    output = author.crewspec("run", "--help").stdout
    assert output.startswith("usage: crewspec run")
    for option in ("--crew COMMAND", "--wait", "--keep", "--stress", "--report-dir", "--agent"):
        assert option in output
    assert "--doctest" not in output
    assert re.fullmatch(r"crewspec \d+\.\d+\S*\n", author.crewspec("--version").stdout)


def test_lint_problems_stop_a_run(author):
    author.write("my.feature", FAILING.replace("Given", "Gven"))
    result = author.crewspec("run", ".", "--crew", TRUE)
    assert result.returncode == pytest.ExitCode.INTERRUPTED
    assert "my.feature:4: this line is read as description" in result.stdout
    assert "Traceback" not in result.stdout


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_missing_crew_is_a_usage_error(author, workers):
    author.write("my.feature", FAILING)
    result = author.crewspec("run", ".", "--crew", "./no-such-crew", "-n", workers)
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "--crew: there is no executable './no-such-crew'" in result.stdout


def test_a_failure_is_shown_in_the_scenarios_terms(author):
    author.write("my.feature", FAILING)
    author.write("crew.sh", "echo all is well")
    output = author.crewspec("run", ".", "--crew", "sh crew.sh").stdout
    assert (
        "my.feature:6: in Scenario: It goes wrong\n"
        'ok    4  Given a session for "T-1" that crew did not start\n'
        "ok    5  When I ask for the status\n"
        '>>    6  Then the output mentions "stray"\n'
        "      7  And it succeeds\n\n"
        "expected: mention of ['stray']\nseen:     all is well\n\n"
        "last command:\n  $ crew status  (exit 0)\n"
    ) in output
    assert "subject.py" not in output
    assert "subject.py" in author.crewspec("run", ".", "--crew", TRUE, "--full-trace").stdout


def test_a_kept_world_can_be_entered_and_then_discarded(author):
    author.write("my.feature", FAILING)
    output = author.crewspec("run", ".", "--crew", "echo", "--keep", "-n", "1").stdout
    shell, discard = re.search(r"shell in it: +(\S+)\n.*remove it: +(\S+)", output).groups()
    root = Path(shell).parent
    try:
        inside = subprocess.check_output([shell, "-c", "pwd; crew hello; tmux ls"], text=True)
    finally:
        subprocess.run([discard], check=True)
    assert inside.startswith(f"{root}/home\nhello\ncrew-fixture-t-1: ")
    assert (root.parent.exists(), living_in(root)) == (False, [])


def test_the_scoreboard_says_what_changed_and_stress_finds_a_flake(author):
    scenario = '@MINE-0{0}\nScenario: s{0}\nWhen I run crew with "{0}"\nThen it succeeds\n'
    author.write("my.feature", "Feature: Mine\n" + scenario.format(1) + scenario.format(2))

    def run(crew, *more):
        author.write("crew.sh", crew)
        return author.crewspec("run", ".", "--crew", "sh crew.sh", *more).stdout

    first = run('test "$1" = 1')
    assert re.search(r"Mine +1/2 +1 failed", first)
    assert "turned" not in first
    second = run('test "$1" = 2', "-n", "1")
    assert "turned green: MINE-02\n" in second
    assert "turned red: MINE-01\n" in second
    stressed = run(f"! mkdir {author.path}/once", "-m", "MINE-02", "--stress", "3")
    assert "flaky: MINE-02 failed 1 of 3 runs" in stressed


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_run_that_is_cut_short(author, ending):
    author.write("my.feature", FAILING)
    note = author.path / "home-of-the-world"
    author.write("crew.sh", f'echo "$HOME" > {note}.new; mv {note}.new {note}; sleep 600')
    with author.start("run", ".", "--crew", "sh crew.sh") as run:
        try:
            Expect(120).eventually("crew to start", note.exists)
            root = Path(note.read_text().strip()).parent
            assert len(living_in(root)) >= 3  # crew, the tmux server and its session
        finally:
            os.killpg(run.pid, ending)
        run.stdout.read()
    Expect(120).eventually("the worlds to be removed", lambda: not root.parent.exists())
    assert living_in(root) == []


def test_a_folder_is_listed_once_however_many_features_it_has(author):
    for number in range(5):
        author.write(f"spec/{number}.feature", 'Feature: f\nScenario: s\nThen "~" exists')
    author.write("conftest.py", "def pytest_collect_file(file_path): print('saw', file_path.name)")
    result = author.crewspec("run", "-s", "--collect-only")
    assert (result.stdout.count("saw 3.feature"), "5 tests" in result.stdout) == (1, True)
