"""Conditions, turns that a function gives, and a simulated user."""

import json

OWN = """
from crewspec.steps import check, turn

@turn('I say it backwards after "{word}"')
def backwards(seen, word):
    return word + seen.answer[::-1]

@turn("I forget to return")
def forgetful(seen):
    pass

@check("all is well")
def broken(seen):
    raise KeyError("oops")
"""
COMPOUND = """
@steps
Feature: Own
  Scenario: I say two things
    When I say "one"
    And I say "two"
"""


def test_a_check_that_was_skipped_has_not_passed(project):
    project.write("steps/own.py", OWN)
    project.write("steps/own.feature", COMPOUND)
    steps = """
        When I say "What is the key?"
        And the next 2 steps run only if some call failed
        And I say two things
        Then "second": the answer contains "two"
        When the next step runs unless the output of some call includes:
          ```
          projects: [{key: CS}]
          ```
        Then "never": the answer contains "nonsense"
        When I say it backwards after "x"
        Then the answer matches /^x/
        """
    project.scenario(steps, "@repeat:2")
    done = project.run("--jobs", "2")
    assert done.returncode == 0
    [result] = project.results()
    said = [[e["said"] for e in run["events"] if e["type"] == "turn"][1:] for run in result["runs"]]
    assert said == [["x.SC si yek ehT"], ["one", "two", "xowt"]]
    assert [(c["passes"], c["reached"]) for c in result["checks"]] == [(1, 1), (0, 0), (2, 2)]
    assert "condition was never met\n    never" in done.stdout
    [scenario] = json.loads((project.folder / "reports/results.json").read_text())["scenarios"]
    assert [step["line"] for step in scenario["steps"] if step["status"] != "passed"] == [13]


def test_what_cannot_be_decided_or_said_is_a_breakdown(project):
    project.write("steps/own.py", OWN)
    endings = {
        'the next step runs only if all is well\nAnd I say "x"': "could not be decided",
        'the next step runs unless the server "apu" was reached\nAnd I say "x"': '"apu"',
        "I forget to return": "forgetful must return the text to say, not None",
        'the next step runs only if some call failed\nAnd I remember the answer as "it"\n'
        'And I say "{{it}}"': 'no value was found for "it"',
    }
    head = 'Given a conversation with "bot"\nWhen I say "Hi"\nThen no call failed\nWhen'
    scenarios = [f"Scenario: {n}\n{head} {ending}\n" for n, ending in enumerate(endings)]
    project.write("talk.feature", "Feature: Talk\n" + "".join(scenarios))
    done = project.run()
    assert [result["runs"][0]["outcome"] for result in project.results()] == ["broke down"] * 4
    assert all(message in done.stdout for message in endings.values())


def test_a_simulated_user_talks_until_the_check_holds_or_the_turns_run_out(project, cast):
    cast(actor="'turn\\n%d {{run_id}}' % line.count('\"assistant\"')", mute="'/dump x'")
    plays = 'Given a conversation with "bot"\nWhen "{}" plays "Ada" for at most {} turns, until'
    scenarios = [
        f'Scenario: {actor} {most}\n{plays.format(actor, most)} the answer contains "turn 1"\n'
        "Then no call failed\n"
        for actor, most in [("actor", 5), ("actor", 1), ("mute", 2)]
    ]
    project.write("talk.feature", "Feature: Talk\n" + "".join(scenarios))
    done = project.run()
    runs = [result["runs"][0] for result in project.results()]
    assert [run["outcome"] for run in runs] == ["passed", "failed", "broke down"]
    said = [event["said"] for event in runs[0]["events"] if event["type"] == "turn"]
    assert said == ["turn 0 {{run_id}}", "turn 1 {{run_id}}"]
    assert "BROKE the simulated user began with a slash" in done.stdout
