"""`crewspec run`, as a user sees it."""

import signal
import time

import psutil
import pytest
from crewspec.gherkin.vocabulary import packaged_scenarios

FIRST_TRY = """
    When I say "What is the key of Customer Support?"
    Then "no guessing": no call failed
    And the answer contains "CS"
"""


@pytest.mark.long
def test_the_packaged_examples_pass(project):
    done = project.crewspec("run", packaged_scenarios() / "conversations", "-v", "-n", "2")
    assert done.returncode == 0
    assert "PASSED 2/3 runs passed (needs 2)" in done.stdout
    assert len(project.results()) == 9
    assert len(list(project.folder.glob("reports/conversations/*"))) == 1


def test_every_check_of_every_run_is_shown_and_kept(project):
    project.scenario(FIRST_TRY, "@repeat:3")
    done = project.run("--all-runs")
    assert done.returncode == 1
    assert "2/3 runs passed (needs 3)" in done.stdout
    assert done.stdout.count('pass  the answer contains "CS"') == 3
    assert (
        'FAIL  no guessing\n          found: jiraCommand failed: "no such project"' in done.stdout
    )
    [result] = project.results()
    assert [run["outcome"] for run in result["runs"]] == ["passed", "failed", "passed"]
    assert [check["passes"] for check in result["checks"]] == [2, 3]
    [turn] = project.events("turn")
    assert (turn["answer"], turn["calls"][0]["tool"]) == ("The key is CS.", "jiraCommand")
    page = (project.folder / "reports/index.html").read_text()
    assert ("The key is CS." in page, "2/3 runs passed" in page) == (True, True)


def test_the_repeat_option_overrides_the_tag_and_scales_the_minimum(project):
    project.scenario(FIRST_TRY, "@repeat:3 @min-passes:2")
    assert "1/1 runs passed (needs 1)" in project.run("--repeat", "1").stdout
    refused = project.run("--repeat", "0")
    assert (refused.returncode, "needs a whole number" in refused.stdout) == (4, True)


def test_a_table_of_examples_may_have_tags_of_its_own(project):
    rows = "@repeat:2\nExamples:\n| n |\n| 1 |\nExamples:\n| n |\n| 22 |"
    path = project.scenario('When I say "say <n>"\nThen the answer contains "<n>"\n' + rows)
    path.write_text(path.read_text().replace("Scenario:", "Scenario Outline:"))
    assert project.run().returncode == 0
    assert [len(result["runs"]) for result in project.results()] == [2, 1]


def test_jobs_run_side_by_side_each_with_a_session_of_its_own(project):
    project.configure(timeout=60)
    meet = "touch here-$run_id; until [ $(ls here-* | wc -l) = 3 ]; do sleep 0.05; done"
    steps = f'And I run "{meet}" beside the agent\nWhen I say "Delete it"\nThen no call failed'
    project.scenario(steps, "@repeat:3")
    assert project.run("--jobs", "3").returncode == 0
    turns = [run["events"][1] for run in project.results()[0]["runs"]]
    assert len({turn["calls"][0]["output"]["token"] for turn in turns}) == 3


def test_a_breakdown_is_shown_apart_from_a_failed_check_and_still_cleans_up(project):
    project.scenario("""
        When I say "Crash"
        Then no call failed
        Given the clean-up command "touch cleaned"
    """)
    done = project.run()
    assert done.returncode == 1
    assert "run 1: broke down" in done.stdout
    assert "BROKE the agent exited with 1" in done.stdout
    assert "| > out of memory" in done.stdout
    assert "no call failed (not reached)" in done.stdout
    assert (project.folder / "cleaned").exists()


def test_a_failed_clean_up_fails_the_run_and_the_next_one_still_runs(project):
    clean_ups = 'And the clean-up command "exit 3"\nAnd the clean-up command "touch cleaned"\n'
    project.scenario(clean_ups + FIRST_TRY)
    done = project.run()
    assert (done.returncode, "the clean-up exited with 3" in done.stdout) == (1, True)
    assert (project.folder / "cleaned").exists()


def test_a_failed_preparation_spends_no_turn(project):
    project.scenario(
        'And I run "echo no database >/dev/stderr; false" beside the agent' + FIRST_TRY
    )
    done = project.run()
    assert (done.returncode, "| no database" in done.stdout) == (1, True)
    assert project.events("turn") == []


def test_commands_go_through_the_prefix_and_what_the_agent_said_stays_text(project):
    project.configure(shell="env PLACE=container sh -c")
    project.scenario(r"""
        When I say "it's $(touch pwned) `touch pwned` \{{x}}"
        And I remember the answer as "said"
        And I run "echo \"$PLACE: $said\"" beside the agent
        Then the shell output contains "container: {{said}}"
    """)
    assert project.run().returncode == 0
    assert project.events("command")[0]["output"].endswith("`touch pwned` {{x}}\n")
    assert not (project.folder / "pwned").exists()


def test_a_value_that_was_not_found_is_never_taken_for_an_empty_one(project):
    precious = project.write("data/precious", "")
    project.scenario("""
        And the clean-up command "rm -r data/$key"
        When I say "hello"
        And I remember /CS-\\d+/ from the answer as "key"
        Then no call failed
        When I say "Delete {{key}}"
        Then no call failed
    """)
    assert project.run().returncode == 1
    assert [c["status"] for c in project.events("check")] == ["failed", "passed", "not reached"]
    assert precious.exists()


def test_calls_are_those_of_all_turns_unless_the_step_says_the_last(project):
    project.scenario("""
        When I say "What is the key?"
        And I say "hello"
        Then "jiraCommand" was called
        And "jiraCommand" was called in the last turn
        And the answer contains "CS"
    """)
    project.run()
    assert [c["status"] for c in project.events("check")] == ["passed", "failed", "failed"]


def test_checks_of_ones_own(project):
    project.write(
        "steps/mine.py",
        """
        from crewspec.conversation import Seen
        from crewspec.steps import check

        @check("the answer has at most {limit:d} words")
        def is_brief(seen: Seen, limit: int) -> None:
            words = len(seen.answer.split())
            assert words <= limit, f"{words} words"

        @check('the first call was to "{tool}"')
        def first_call(seen: Seen, tool: str) -> bool:
            return seen.calls[0].tool == tool
        """,
    )
    project.scenario("""
        When I say "What is the key?"
        Then the answer has at most 4 words
        And "terse": the answer has at most 3 words
        And the first call was to "other"
        When I say "hello"
        Then the first call was to "jiraCommand"
        And the first call was to "jiraCommand" in the last turn
    """)
    done = project.run()
    statuses = [check["status"] for check in project.events("check")]
    assert statuses == ["passed", "failed", "failed", "passed", "error"]
    assert "FAIL  terse\n          found: 4 words" in done.stdout
    assert "IndexError" in done.stdout


def test_what_an_agent_prints_cannot_steer_the_terminal(project):
    project.configure(command=r"printf 'bell\007 \302\2332J'; exit 1")
    project.scenario(FIRST_TRY)
    assert r"| bell\x07 \x9b2J" in project.run().stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_ends_the_agent_and_cleans_up(project, number):
    project.configure(command="echo $$ >pid.new; mv pid.new pid; exec sleep 600")
    clean_up = 'And the clean-up command "echo once >>cleaned; exit 7"'
    project.scenario(clean_up + FIRST_TRY, "@repeat:5")
    with project.start("run", "talk.feature") as process:
        while not (project.folder / "pid").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(number)
        output, _ = process.communicate()
    assert "run 1: the clean-up exited with 7" in output
    assert (project.folder / "cleaned").read_text() == "once\n"
    assert not psutil.pid_exists(int((project.folder / "pid").read_text()))


@pytest.mark.parametrize(
    ("arguments", "runs"),
    [
        (["."], False),
        ([".", "-m", "not slow"], False),
        ([".", "-k", "One"], False),
        ([".", "-m", "jira"], True),
        ([".", "-m", "conversation and not slow"], True),
        (["talk.feature::One"], True),
    ],
)
def test_it_runs_only_when_asked_for_by_path_or_tag(project, arguments, runs):
    project.scenario(FIRST_TRY, "@jira")
    project.write("test_other.py", "def test_other(): pass")
    done = project.crewspec("run", *arguments)
    assert bool(project.results()) is runs
    assert ("conversation scenarios left out" in done.stdout) is not runs


def test_a_need_of_the_agent_under_test_fails_that_scenario_before_it_starts(project):
    path = project.scenario(FIRST_TRY)
    second = "@needs:slack\nScenario: Two\nGiven a conversation with the agent under test"
    path.write_text(path.read_text() + second + FIRST_TRY)
    done = project.run("--agent", "bot")
    assert (done.returncode, len(project.results())) == (1, 1)
    assert 'this needs slack, which "bot" does not provide' in done.stdout


def test_reports_get_each_steps_status_as_it_was_played(project):
    project.write(
        "conftest.py",
        """
        def pytest_runtest_logreport(report):
            if scenario := getattr(report, "crewspec", None):
                print("steps:", *(step["status"] for step in scenario["steps"]))
        """,
    )
    project.scenario("""
        When I say "hello"
        Then the answer contains "goodbye"
        And no call failed
        When I say "Crash"
        And I say "hello"
        Then no call failed
    """)
    assert "steps: passed passed failed passed failed skipped skipped" in project.run("-s").stdout
