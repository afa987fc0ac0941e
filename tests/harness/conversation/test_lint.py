"""Mistakes that are found before anything starts."""

import pytest
from crewspec.gherkin.lint.command import lint

TURN = 'When I say "Hello"\n'
IF = "When the next step runs only if "
GOOD = TURN + "Then no call failed"


def problems(project, steps, tags=""):
    return [f"{found.line}: {found.text}" for found in lint([project.scenario(steps, tags)])]


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("@repeat:0", "@repeat:0 needs a whole number"),
        ("@repeat:two", "@repeat:two needs a whole number"),
        ("@repeat", "@repeat needs a whole number"),
        ("@repeat:3 @min-passes:-1", "@min-passes:-1 needs a whole number"),
        ("@repeat:2 @repeat:3", "@repeat is given twice"),
        ("@repeat:2 @min-passes:3", "@min-passes:3 is more than the 2 of @repeat"),
        ("@repeats:2", "unknown tag @repeats:2; did you mean @repeat:2?"),
        ("@needs:jira @needs:slack", 'this needs slack, which "bot" does not provide'),
        ("@needs:", "@needs: must name"),
    ],
)
def test_bad_tags(project, tags, message):
    [problem] = problems(project, GOOD, tags)
    assert problem.startswith(f"3: {message}")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (
            'When I run "true" beside the agent\nThen the shell command exited with 0',
            "3: this conversation has no turn",
        ),
        (TURN, "3: this conversation has no check"),
        ("Then no call failed\n" + TURN, "5: this step must come after a turn"),
        (TURN + "Then the shell command exited with 0", "6: this step must come after a command"),
        (TURN + "Then the task was reported as failed", "6: this step must come after a task"),
        (TURN + "Then there were at least 0 calls", "could not fail"),
        (TURN + "Then there were between 3 and 1 calls", "smaller one first"),
        (TURN + "Then the answer matches /(/", "6: /(/ is not a regular expression"),
        (TURN + 'Then the answer contains "{{kee}}"', '6: no earlier step remembers "kee"'),
        ('When I say "a\\nb"\nThen no call failed', '5: "bot" is a REPL'),
        (GOOD + '\nWhen I remember the answer as "PATH"', '7: "PATH" cannot be a name'),
        (
            'And the clean-up command "rm {{key}}"\n'
            + GOOD
            + '\nWhen I remember the answer as "key"',
            '5: in a command, a remembered value is a variable: write "$key"',
        ),
        (GOOD + "\nWhen a step that runs once", "7: this step is not for conversations"),
        (GOOD + '\nGiven the variable "A" is "1"', "7: this step cannot reach an agent"),
        (GOOD + '\nAnd "~/.botrc" does not exist', "7: the agent has your own home"),
        (GOOD + '\nAnd the file "a" does not contain "{{run_id}}"', 'write "${run_id}"'),
        ('Then "a" does not exist\n' + TURN, "3: this conversation has no check"),
        (
            'And a loopback server "orders"\n' + TURN + 'Then the answer contains "${ordres}"',
            "7: ${ordres} stands for nothing",
        ),
        (
            'And a free port "port"\n' + TURN + 'Then the answer does not contain "${web}"',
            "7: no earlier step gives ${web} a value",
        ),
        ('When I say "Ask ${api}"\nThen no call failed', "5: no earlier step gives ${api} a value"),
        ('When I say "Use ${run_id}"\nThen no call failed', '5: here a remembered value is "{{'),
        ('And the variable "URL" is "u"\nWhen I say "${URL}"', "6: no earlier step gives ${URL}"),
        ('When "bot" plays "${who}" for at most 2 turns', "5: no earlier step gives ${who}"),
        (TURN + IF + "no call failed\nThen no call failed", "3: every check here depends"),
        (GOOD + "\n" + IF + "no call failed", "7: too few steps follow"),
        (GOOD + "\n" + IF + "no call fialed\n" + TURN, "undefined step: no call fialed"),
        (GOOD + "\n" + IF + 'I say "Hi"\n' + TURN, "must be a check"),
        (GOOD + "\n" + (IF + "no call failed\n") * 2 + TURN, "8: a condition cannot be"),
        (IF + '"a" exists\n' + GOOD, "7: this looks at a step that may be skipped"),
        (TURN + 'Then the judge agrees that "it is so"', 'has no agent "judge"'),
        ('When "bot" plays "Ada" for at most 0 turns\nThen no call failed', "from 1 to 100"),
        ('And a conversation with "bot"\n' + GOOD, "5: a scenario holds one conversation"),
    ],
)
def test_bad_steps(project, steps, message):
    own = "from crewspec.steps import when\n@when('a step that runs once')\ndef once(): pass"
    project.write("steps/own.py", own)
    assert message in "\n".join(problems(project, steps))


def test_a_good_scenario_has_no_problem_and_starts_nothing(project):
    project.configure(command="touch started")
    steps = 'And I run "touch started" beside the agent\n' + GOOD
    assert problems(project, steps, "@repeat:3 @min-passes:2 @needs:Jira") == []
    assert not (project.folder / "started").exists()


def test_a_check_on_calls_needs_a_dump(project):
    project.configure(dump=False)
    [problem] = problems(project, GOOD)
    assert problem.startswith("6: this agent has `dump: false`")


def test_an_unknown_agent(project):
    project.write("crewspec.yaml", "agents: {bott: {driver: codex}}")
    [problem] = problems(project, GOOD)
    assert problem.endswith('has no agent "bot"; did you mean "bott"?')
