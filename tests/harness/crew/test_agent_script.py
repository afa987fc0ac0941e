import pytest
from crewspec.crew.agent_script import compile_script
from crewspec.strict_yaml import BadYaml


@pytest.mark.parametrize(
    ("action", "command"),
    [
        ("done", "done"),
        ("done: failed", "done --outcome failed"),
        ("done: {message: -1 tests, allow-dirty: true}", "done --message=-1 tests --allow-dirty"),
        ("artifact: {locator: x, kind: pr, repo: a}", "artifact add x --kind pr --repo a"),
        ("repo-add: beta", "repo add beta"),
        ("progress: {note: hi, task: other:T}", "progress hi --task other:T"),
        ("status: {json: true}", "status --json"),
    ],
)
def test_in_session_actions_get_their_command_line_from_operations(action, command):
    [compiled] = compile_script(f"- {action}", crew=["wrapper", "crew"])
    assert " ".join(compiled["argv"]) == f"wrapper crew {command}"


@pytest.mark.parametrize(
    ("script", "line", "problem"),
    [
        ("- wait\n- comit: alpha", 1, 'unknown action "comit"; did you mean "commit"'),
        ("- wait\n\n- fly", 2, "the actions are write, run"),
        ("- done: {outcom: failed}", 0, "unknown field `outcom`"),
        ("- commit", 0, "missing required field `repo`"),
        ("- sleep: soon", 0, "Expected `float`"),
        ("- done:\n  wait:", 0, "one to a dash"),
        ("done: delivered", None, "a YAML list"),
        ("- wait\n- write: {a: b]", 1, "bad YAML"),
    ],
)
def test_a_mistake_is_named_with_its_line(script, line, problem):
    with pytest.raises(BadYaml, match=problem) as error:
        compile_script(script)
    assert error.value.line == line
