"""`--shard` with the other options, and with runs that go wrong."""

import json
import re
import signal
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.long
GUIDE = Path(__file__).parents[3] / "docs" / "machines.md"


def test_an_empty_shard_has_workers_too_but_an_empty_selection_fails(project, merged):
    assert [project.shard(f"{n}/2", "-k", "Plain", "-n", "1").returncode for n in (1, 2)] == [0, 0]
    assert merged()[0] == 0
    assert [project.shard(f"{n}/2", "-k", "Typo").returncode for n in (1, 2)] == [5, 5]
    assert "Shards 1/2, 2/2: No test was selected." in merged()[1]


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ("true", ["-m", "not slow"], "it is a part of other tests"),
        ("true", ["--program", "greet=echo hello"], "its options were"),
        ("echo '# new' >> features/greetings.feature", [], "other uncommitted changes"),
        ("echo 'programs: {greet: echo hello}' > crewspec.yaml", [], "the text of its features"),
        ("echo '# new' > conftest.py", [], "the text of its features"),
        (
            "echo '# new' >> bin/greet",
            [],
            "shards/1 (shard 1/2) is stale: it tested another bin/greet",
        ),
        ("git commit --allow-empty -m new", [], "it ran on commit"),
        ("echo new > README", [], "other uncommitted changes"),
        (f"{sys.executable} -m crewspec.cli run --record-durations", [], "other durations"),
    ],
)
def test_a_change_between_two_shards_fails_the_merge(project, merged, change, options, words):
    project.write("README", "old")
    name = "git config user.name A && git config user.email a@example.com"
    project.command("sh", "-c", f"git init && {name} && git add README && git commit -m old")
    assert project.shard("1/2").returncode == 0
    project.command("sh", "-c", change)
    assert project.shard("2/2", *options).returncode == 0
    code, said = merged()
    assert code == 1
    assert words in said


def test_a_changed_feature_fails_the_merge_where_there_is_no_git_to_tell(project, merged):
    assert project.shard("1/2").returncode == 0
    project.command("sh", "-c", "echo '# new' >> features/greetings.feature")
    assert project.shard("2/2").returncode == 0
    code, said = merged()
    assert code == 1
    assert "the text of its features" in said


@pytest.mark.parametrize(
    ("number", "words"),
    [(signal.SIGTERM, "was stopped by SIGTERM"), (signal.SIGKILL, "has not finished")],
)
def test_a_shard_that_was_ended_fails_the_merge(project, merged, number, words):
    project.write("test_a.py", f"import os\ndef test_ends(): os.kill(os.getpid(), {int(number)})")
    for which in ("1/2", "2/2"):
        project.shard(which, ".")
    code, said = merged()
    assert code == 1
    assert re.search(f"Shard 1/2: .*{words}", said)


def test_what_a_shard_did_not_get_to_is_shown_as_not_run(project, merged):
    project.write("bin/greet", "#!/bin/sh\necho goodbye\n")
    project.shard("1/2", "-x")
    project.shard("2/2")
    said = merged()[1]
    assert "Shard 1/2: The run stopped early: 2 of 3 tests did not run." in said
    assert "3 failed, 2 not run" in said
    assert len(project.results()["notRun"]) == 2


def test_the_runs_of_stress_are_spread_and_judged_together(project, merged):
    project.write("bin/greet", f"#!/bin/sh\nmkdir '{project.root}/once' && echo hello\n")
    for which in ("1/2", "2/2"):
        project.shard(which, "-k", "Plain", "--stress", "2")
    assert "flaky: Plain failed 1 of 2 runs" in merged()[1]


def test_a_conversation_keeps_its_runs_together_and_can_be_rescored(project, merged):
    project.add_conversations()
    for which in ("1/2", "2/2"):
        project.shard(which, "talk.feature")
    assert merged()[0] == 0
    assert [len(s["conversation"]["runs"]) for s in project.results()["scenarios"]] == [3, 1]
    assert "2 passed" in project.crewspec("rescore", "talk.feature").stdout


@pytest.mark.parametrize("options", [[], ["-n", "1"]])
def test_a_shard_spends_only_its_part_of_the_budget(project, options):
    project.add_conversations()
    charge = """
        from crewspec.conversation import budget
        budget._spent_by = lambda run: {"cost": 1, "tokens": 1}
        """
    project.write("conftest.py", charge)
    said = project.shard("1/2", "talk.feature", "--max-cost", "2.4", *options).stdout
    assert "no verdict: this shard's 75% of the budget of $2.4 is spent" in said
    assert len(project.results("shards/1")["scenarios"][0]["conversation"]["runs"]) == 2


def test_scenarios_that_hand_their_folder_on_stay_together(project):
    project.write("crewspec.yaml", "packs: [aruba]")
    first = 'Scenario: One\nGiven an empty file named "a"\n'
    second = '@no-clobber\nScenario: Two\nThen a file named "a" should exist\n'
    project.write("features/greetings.feature", f"Feature: Chain\n{first}{second}")
    assert "2 passed" in project.shard("1/2").stdout


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("run --shard 0/4", "they count from 1"),
        ("run --shard 1/2 --update", "leave out --shard"),
        ("mutate --shard 1/2", "leave out --shard"),
        ("run --shard 1/2 --record-durations", "give --record-durations to `crewspec merge`"),
        ("run --shard 1/2 --durations-file crewspec.yaml", "is not a record of durations"),
    ],
)
def test_what_cannot_be_sharded_is_refused(project, words, advice):
    done = project.crewspec(*words.split())
    assert done.returncode == 4
    assert advice in done.stdout


def test_the_commands_of_the_workflow_in_the_guide_work(project):
    """`make test-workflow` checks the rest of it."""
    [workflow] = re.findall(r"```yaml\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    [run, merge] = re.findall(r"run: crewspec (.*)", workflow)
    project.environment["GITHUB_RUN_ID"] = "81"
    for number in "1234":
        words = run.replace("${{ matrix.shard }}", number).replace("${{ strategy.job-total }}", "4")
        assert project.crewspec(*words.split(), "-n0").returncode == 0
        (project.path / "shards").mkdir(exist_ok=True)
        (project.path / "reports").rename(project.path / f"shards/shard-{number}")
    assert project.crewspec(*merge.split()).returncode == 0
    assert len(json.loads((project.path / "crewspec-durations.json").read_text())["seconds"]) == 5


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ("rm bin/greet", []),
        ("echo '<<<<<<< HEAD' > crewspec-durations.json", []),
        ("echo 'import missing' > conftest.py", []),
        ("true", ["--no-such-option"]),
    ],
)
def test_a_shard_that_is_refused_does_not_leave_its_last_pass(project, merged, change, options):
    project.shard("1/1")
    project.shard("1/1", "--collect-only")
    assert merged()[0] == 0
    project.command("sh", "-c", change)
    assert project.shard("1/1", *options).returncode == 4
    code, said = merged()
    assert code == 1
    assert "Shard 1/1: A later run of it could not start" in said


def test_a_shard_that_failed_can_be_run_again_by_itself(project, merged):
    project.write("bin/greet", f"#!/bin/sh\ntest -e '{project.root}/down' || echo hello \"$@\"\n")
    project.shard("1/2")
    (project.root / "down").touch()
    project.shard("2/2")
    code, said = merged("shards", "--record-durations")
    assert code == 1
    (project.root / "down").unlink()
    project.shard("2/2")
    assert merged()[0] == 0
    assert "no durations are recorded" in said
