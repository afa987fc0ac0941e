"""`crewspec rescore`. One run saves the transcripts, and one judges them all after an edit."""

import json
import shlex

KEY = 'When I say "What is the key?"\n'
CS = 'Then the answer contains "CS"\n'
STATE = 'And I run "echo $word" beside the agent\nThen the shell command exited with 0\n'
SERVER = 'And a loopback server "api"\nWhen I say "say ${api} {{run_id}}"\nThen no call failed\n'
JUDGED = 'Then the judge agrees that "it is kind"\n'
THEN_BYE = 'And I say "bye"\nThen no call failed\n'
EXIT = "Then it succeeds\n"
CALM = "Then no call failed\n"
PLAYED = 'When "judge" plays "Ada" for at most 2 turns\n'
BRANCH = KEY + 'And the next step runs only if the answer contains "CS"\n' + THEN_BYE
CHECKS = """
from crewspec.steps import check

@check("nothing was written")
def nothing_written(seen):
    try:
        return not (seen.folder / "notes").exists()
    except Exception:
        return True
"""
# On the claude driver, whose turn ends with a line, where a REPL's has to be waited out.
VERDICT = {"type": "result", "result": '{"reason": "It is.", "agrees": true}'}
JUDGE = f"read line; printf '%s\\n' {shlex.quote(json.dumps(VERDICT))}"

#: What was run, what it is edited to, and what rescoring says: `passed`, or part of its failure.
CASES = {
    "mended": (KEY + 'Then the answer contains "XY"\n', "# moved\n" + KEY + CS, "passed"),
    "stricter": (KEY + CS, KEY + CS + 'And the answer contains "XY"\n', "0/1 runs passed"),
    "reworded": (KEY + CS, 'When I say "The key?"\n' + CS, 'has the turn "What is the key?" where'),
    "longer": (KEY + CS, KEY + CS + THEN_BYE, 'it ends before the turn "bye"'),
    "shorter": (KEY + CS + THEN_BYE, KEY + CS, 'it goes on with the turn "bye"'),
    "crashed": ('When I say "Crash"\n' + CS, 'When I say "Crash"\nThen no call failed\n', "BROKE"),
    "untidy": ('And the clean-up command "exit 3"\n' + KEY + CS, KEY + CS, "clean-up exited"),
    "files": (KEY + CS, KEY + CS + "And nothing was written\n", "looks at the agent's files"),
    "masked": (
        'When I say "hunter2hunter2"\nThen no call failed\n',
        'When I say "hunter2hunter2"\nThen the answer does not contain "hunter2"\n',
        "a secret was masked",
    ),
    "command": (
        KEY + 'And I remember /CS/ from the answer as "word"\n' + STATE,
        KEY + 'And I remember /CS/ from the answer as "word"\n' + STATE + CS,
        "passed",
    ),
    "variable": (
        KEY + 'And I remember /CS/ from the answer as "word"\n' + STATE,
        KEY + 'And I remember /key/ from the answer as "word"\n' + STATE,
        'another value of "word"',
    ),
    "names": (SERVER, SERVER + 'And the answer contains "${api} {{run_id}}"\n', "passed"),
    "unsaved": (SERVER, SERVER + 'And the answer does not contain "${HOME}"\n', "was not saved"),
    "world": (SERVER, SERVER + 'And the file "notes" has 1 line\n', "looks at the world"),
    "staged": (KEY + CS, 'And the variable "MODE" is "new"\n' + KEY + CS, "set up its world"),
    "judged": (KEY + JUDGED, KEY + JUDGED + CS, "passed"),
    "claim": (KEY + JUDGED, KEY + JUDGED.replace("kind", "rude"), "rescoring calls no model"),
    "played": (PLAYED + CALM, PLAYED + CALM + CALM, "passed"),
    "recast": (PLAYED + CALM, PLAYED.replace("Ada", "Bo") + CALM, "cannot be compared"),
    "branch": (BRANCH, BRANCH.replace('contains "CS"', 'contains "XY"'), "goes on with the turn"),
    "few": (KEY + CS, KEY + "Then no call failed\n", "too few runs were saved"),
    "new": (None, KEY + CS, "has no transcript of"),
}
TAGS = {"few": "@repeat:5 @min-passes:2"}


def write(project, side):
    scenarios = [
        f'{TAGS.get(name, "")}\nScenario: {name}\nGiven a conversation with "bot"\n{case[side]}'
        for name, case in CASES.items()
        if case[side]
    ]
    project.write("talk.feature", "Feature: Talk\n" + "".join(scenarios))


def scenarios_of(project):
    results = json.loads((project.folder / "reports/results.json").read_text())
    return {each["label"]: each for each in results["scenarios"]}


def test_each_edit_gets_the_verdict_that_the_transcript_supports(project):
    project.environment["MY_TOKEN"] = "hunter2hunter2"
    judge = f"sh -c {shlex.quote(JUDGE)}"
    agents = {
        "bot": {"driver": "repl", "command": f"touch started; {project.bot}"},
        "judge": {"driver": "claude", "command": f"touch started; {judge}"},
    }
    project.write("crewspec.yaml", json.dumps({"agents": agents}))
    project.write("steps/mine.py", CHECKS)
    write(project, 0)
    project.run()
    (project.folder / "started").unlink()
    write(project, 1)
    project.write("plain.feature", 'Feature: Plain\nScenario: Plain\nWhen I run "true"\n' + EXIT)
    project.crewspec("rescore")
    scenarios = scenarios_of(project)
    assert scenarios.keys() == CASES.keys()
    for name, (_, _, expected) in CASES.items():
        scenario = scenarios[name]
        assert scenario["status"] == ("passed" if expected == "passed" else "failed"), scenario
        assert expected == "passed" or expected in scenario["message"], name
    assert not (project.folder / "started").exists()
    assert len(list(project.folder.glob("reports/conversations/*"))) == 1


def test_calls_that_were_not_recorded_are_not_taken_for_none(project):
    project.configure(dump=False)
    project.scenario(KEY + CS)
    project.run("--report-dir", "old")
    project.configure()
    project.scenario(KEY + "Then no call failed")
    done = project.crewspec("rescore", "talk.feature", "--from", "old")
    assert (done.returncode, "calls were not recorded" in done.stdout) == (1, True)

    [file] = project.folder.glob("old/conversations/*/*.json")
    file.write_text("{}")
    done = project.crewspec("rescore", "talk.feature", "--from", file)
    assert (done.returncode, "is not a transcript" in done.stdout) == (1, True)
