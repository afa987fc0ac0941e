import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.agents import script
from groundcrew.foundation.errors import CrewError


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.text("a \"'`$(){}\\\n*;é") | st.just("{{model}}"))
@pytest.mark.parametrize("written", ["{{prompt}}", "'{{prompt}}'", '"{{ prompt }}"'])
def test_a_prompt_arrives_as_one_literal_argument(written, prompt):
    text = script.render(f"printf '[%s]' {written}", {"prompt": prompt, "model": "m"})
    assert subprocess.check_output(["sh", "-c", text]).decode() == f"[{prompt}]"


def test_a_prompt_that_a_second_shell_would_run_is_refused():
    with pytest.raises(CrewError, match="inside the quoted text"):
        script.render("sh -c 'agent {{prompt}}'", {})


@pytest.mark.parametrize(
    ("template", "program"),
    [
        ("A=1 exec '/opt/my agent' {{prompt}}", "/opt/my agent"),
        ("cd alpha && agent", None),
        ("$AGENT {{prompt}}", None),
    ],
)
def test_the_program_that_a_command_starts(template, program):
    assert script.first_program(template) == program
