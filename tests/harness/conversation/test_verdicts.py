"""Repeated runs as a user sees them: stopping, budgets, progress, crashes, changes and needs."""

import json
import re
import time

import pytest
from crewspec.conversation.budget import Budget
from crewspec.conversation.transcript import Aside, Run, RunProblem
from crewspec.conversation.turns import Turn, Usage
from crewspec.report import compare

HELLO = 'When I say "hello"\nThen no call failed\n'
# The fake bot fails this in every third run, from the second.
UNSTEADY = 'When I say "What is the key?"\nThen "no guessing": no call failed\n'
OPENING = 'Scenario: Two\nGiven a conversation with "bot"\n'


def test_a_scenario_stops_once_its_verdict_is_settled(project):
    project.scenario(f"{UNSTEADY}@repeat:9\n{OPENING}{UNSTEADY}", "@repeat:5 @min-passes:40%")
    said = project.run().stdout
    assert "2/3 runs passed (needs 2 of 5), rate 67% (9 to 100%), stopped once settled" in said
    assert "1/2 runs passed (needs 9 of 9)" in said
    assert re.search(r"1/2, 50% \(1 to 99%\) +no guessing", said)


@pytest.mark.parametrize("options", [[], ["-n", "1"]])
def test_each_run_is_printed_as_it_ends(project, options):
    project.configure(timeout=30)
    wait = "[ $CREWSPEC_RUN_NUMBER = 1 ] || until [ -e seen ]; do sleep 0.05; done"
    project.scenario(f'And I run "{wait}" beside the agent\n{HELLO}', "@repeat:2")
    with project.start("run", "talk.feature", *options) as process:
        assert any(
            line.startswith("talk.feature::One run 1 of 2: passed") for line in process.stdout
        )
        project.write("seen", "")
        assert "run 2 of 2: passed" in process.stdout.read()
    assert process.returncode == 0


def test_one_crash_is_shown_once_and_its_checks_are_not_tallied(project):
    project.configure(command='echo "Traceback in $CREWSPEC_SCRATCH, $CREWSPEC_RUN_ID"; exit 1')
    project.scenario(HELLO + OPENING + HELLO, "@repeat:3")
    project.environment["CI"] = "true"
    said = project.run("--all-runs", "-n", "1").stdout
    assert (said.count("Traceback"), said.count("like that of talk.feature::One run 1")) == (1, 3)
    assert "did not always pass" not in said
    assert project.results()[0]["checks"][0]["reached"] == 0
    assert (project.folder / "reports/junit.xml").read_text().count("| Traceback") >= 2


def test_a_scenario_that_the_budget_cuts_short_never_passes(project, capsys):
    project.scenario(HELLO + OPENING + HELLO, "@repeat:3 @min-passes:1")
    done = project.run("--all-runs", "--max-cost", "5", "-n", "1")
    assert done.returncode == 1
    assert [(r["passed"], r["passes"]) for r in project.results()] == [(False, 1), (False, 0)]
    assert "no verdict: an agent does not report its cost" in done.stdout
    assert compare.main([str(project.folder / "reports")] * 2) == 1
    assert "2 no verdict" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("limits", "refusal"),
    [
        ((0.8, None, None), "the budget of $0.8 is spent"),
        ((None, 240, None), "the budget of 240 tokens is spent"),
        ((0.81, 241, 600), ""),
    ],
)
def test_a_budget_counts_all_the_runs_that_are_charged_to_it(limits, refusal):
    budget = Budget(*limits)
    budget.charge(Run.of(1, 1, [Turn("hi"), RunProblem(1, "agent", "exited")]))
    for cost in (0.1, 0.7):
        assert not budget.refusal()
        budget.charge(Run.of(1, 1, [Turn("hi", usage=Usage(100, 20, cost))]))
    assert budget.refusal() == refusal
    assert "9 s is spent" in Budget(None, None, 9, started=time.monotonic() - 9).refusal()


def test_what_a_judge_reports_does_not_stand_for_what_the_agent_spent():
    budget = Budget(5, None, None)
    budget.charge(Run.of(1, 1, [Turn("hi"), Aside(1, "judge", "j", "?", usage=Usage(1, 1, 0.1))]))
    assert "does not report its cost" in budget.refusal()


@pytest.mark.long
def test_a_change_is_called_only_when_the_counts_support_it(project, capsys):
    def run(name, passes, options=("--all-runs", "--jobs", "5")):
        step = f'And I run "echo $(($CREWSPEC_RUN_NUMBER <= {passes}))" beside the agent\n'
        project.scenario(f'{HELLO}{step}Then the shell output contains "1"', "@repeat:5")
        return project.run(*options, "--report-dir", name).stdout

    def compared(a, b):
        capsys.readouterr()
        code = compare.main([str(project.folder / a), str(project.folder / b)])
        return code, capsys.readouterr().out

    run("a", 4)
    said = run("b", 5)
    assert "may be chance: One: was 4/5, 80% (28 to 100%), now 5/5, 100% (47 to 100%)" in said
    assert "turned" not in said
    assert "\ntoo few runs: One: was 5/5" in run("once", 0, ["--repeat", "1"])
    code, said = compared("b", "once")
    assert (code, "1 too few runs" in said) == (1, True)
    assert "\nworse: One: was 5/5" in run("c", 0, [])
    code, said = compared("b", "a")
    assert (code, "1 unclear" in said, "worse" in said) == (0, True, False)
    code, said = compared("b", "c")
    assert code == 1
    assert re.search(r"A 5/5, 100% \(47 to 100%\) +B 0/4, 0% \(0 to 61%\) +worse +the shell", said)

    released = project.folder / "b/results.json"
    data = json.loads(released.read_text())
    conversation = data["scenarios"][0]["conversation"]
    del conversation["planned"], conversation["incomplete"]
    for check in conversation["checks"]:
        del check["reached"], check["estimate"]
    released.write_text(json.dumps(data))
    assert compared("b", "c") == (code, said)


@pytest.mark.parametrize(
    ("provides", "message"),
    [
        (["jira"], 'this needs slack, which "bot" does not provide; if it does'),
        ({"command": "echo >>asked; echo Jira, wiki; echo slack >&2"}, "command lists: Jira, wiki"),
    ],
)
def test_an_unmet_need_fails_only_its_own_scenario(project, provides, message):
    project.configure(provides=provides)
    project.scenario(HELLO, "@needs:slack")
    project.write("other.feature", f"Feature: Other\n@needs:jira\n{OPENING}{HELLO}")
    done = project.run("other.feature")
    assert (done.returncode, message in done.stdout) == (1, True)
    assert [result["scenario"] for result in project.results()] == ["other.feature::Two"]
    assert isinstance(provides, list) or (project.folder / "asked").read_text() == "\n"


def test_a_provides_command_that_fails_provides_nothing(project):
    project.configure(provides={"command": "echo jira; echo no login >&2; exit 3"})
    project.scenario(HELLO, "@needs:jira")
    done = project.run()
    assert (done.returncode, project.results()) == (1, [])
    assert 'the `provides` command of "bot" exited with 3\njira\nno login' in done.stdout
