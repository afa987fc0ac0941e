"""`crewspec record` and `crewspec new --for`, as a user runs them."""

import re
import subprocess
import sys
import time

import pytest
from crewspec.authoring.recording.patterns import as_text, pattern_for
from crewspec.world.wildcards import Expected
from hypothesis import given, settings
from hypothesis import strategies as st

SESSION = r"""
mkdir work && cd work
export WORD='two words'
cat > list <<'END'
pear
  apple
END
sort list; echo "$WORD" in $PWD
cat missing
no-such-program
echo process $$ at $(date +%T)
printf '\377\0a\r\n\033[1m"\"" [..] ${HOME} <uniq%s>\n...\n\n' ue
head -c 2000 /dev/urandom
"""
RECORDED = r'''Feature: Mine

  Scenario: Mine
    When I run "mkdir work && cd work"
    And I am in the folder "${HOME}/work"
    And the variable "WORD" is "two words"
    And I run the script:
      """
      cat > list <<'END'
      pear
        apple
      END
      """
    And I run "sort list; echo \"$WORD\" in $PWD"
    Then the output is:
      """
        apple
      pear
      two words in ${HOME}/work
      """
    When I try to run "cat missing"
    Then it fails with exit code 1
    And the error output is "cat: missing: No such file or directory"
    When I run "echo process $$ at $(date +%T)"
    Then the output is "process [..] at [..]"
'''


def test_a_session_becomes_a_scenario_that_passes_whatever_was_printed(author):
    command = [sys.executable, "-m", "crewspec.cli", "record", "--name", "Mine"]
    done = subprocess.run(command, cwd=author.path, input=SESSION.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert b"Not recorded: no such program" in done.stdout
    assert (author.path / "features/recorded.feature").read_text().startswith(RECORDED)
    assert "1 passed in" in author.crewspec("run").stdout
    assert "already there" in author.crewspec("record", "features/recorded.feature").stdout


def test_a_first_feature_passes_for_its_program_and_fails_for_another(author):
    author.write(
        "src/greet.sh",
        """
        case $1 in
          --version) echo "greet 1.2" ;;
          --help) printf 'usage: greet\\n\\nmore\\n' ;;
          *) echo "$0: what is $1?" >&2; exit 2 ;;
        esac
        """,
    )
    made = author.crewspec("new", "--for", "sh src/greet.sh")
    assert made.returncode == 0, made.stdout
    assert "greet: sh ./src/greet.sh" in (author.path / "crewspec.yaml").read_text()
    feature = (author.path / "features/first.feature").read_text()
    assert 'the output is "greet 1.2"' in feature
    assert 'the error output is "[..]: what is --no-such-option?"' in feature
    assert not re.search(r"\bcrew\b", feature + made.stdout)
    assert "3 failed in" in author.crewspec("run", "--program", "greet=echo").stdout


def test_a_program_that_is_not_there_is_named_and_nothing_is_written(author):
    result = author.crewspec("new", "--for", "./absent")
    assert "there is no executable './absent'" in result.stdout
    assert [path.name for path in author.path.iterdir()] == [".git"]


def world(number):
    return lambda text: text.replace("${HOME}", f"/w{number}/home").replace(
        "${ROOT}", f"/w{number}"
    )


@pytest.mark.parametrize(
    ("one", "other", "pattern"),
    [
        ("[main 1a2b3c] add\n", "[main 9f8e7d] add\n", ["[main [..]] add"]),
        ("a\nb\nz\n", "a\nc\nd\nz\n", ["a", "...", "z"]),
        ("in /w0/tmp, took 0.01s", "in /w1/tmp, took 0.01s", ["in ${ROOT}/tmp, took [..]"]),
        ("due 10:30", "due 10:30", ["due 10:30"]),
        ("17", "42", None),
    ],
)
def test_what_would_not_last_becomes_a_wildcard(one, other, pattern):
    samples = [(one, world(0)), (other, world(1))]
    assert pattern_for(samples, typed="add due 10:30", most_lines=40) == pattern


def test_the_time_becomes_a_wildcard_although_both_runs_printed_the_same():
    now = time.strftime("on %a %b %e %T %Y")
    samples = [(now, world(0)), (now, world(1))]
    assert pattern_for(samples, typed="date", most_lines=40) == ["on [..]"]


PIECES = ["a", "b", " ", "\n", "\r", "\\", "...", "[..]", "${HOME}", "/w0/home", "\0", '"""']


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_with_a_word_of_its_own_gets_a_pattern_that_refuses_another(text):
    lines = pattern_for([("word\n" + text, world(0))], typed="", most_lines=3)
    expected = Expected(as_text(lines), world(0))
    assert (expected.fits("word\n" + text), expected.fits("ward\n" + text)) == (True, False)
