import codecs
import re

import pytest

# «old|new» is what --update has to change. All else has to stay. ␣ is a space, and → a tab.
UPDATED = r'''
Feature: Café␣␣

  Scenario: Quoted
    When I run "printf 'say \"hi\"\\n\\\\d\\n'"
    Then the output is "«old|say \"hi\"»\n\d"␣␣
    And the error output is "«old|»"

  Scenario: Lines, with wildcards
    When I run "echo took $$ ms; echo; echo '  new'; seq 9; echo '\"\"\"'"
    Then the output is:
      # A comment
→"""text
→took [..] ms
→
→«old|  new»
→...
→«end|\"\"\"»
→"""

  Scenario: Names
    Given a loopback server "api"
    When I run "echo $HOME/<unique> ${api}; echo ...; echo '[..]'"
    Then the output is:
      ```
«|      ${HOME}/<unique> ${api}
      \...
      \[..]
»      ```

  Scenario Outline: Golden files
    When I run "echo <word> $$; pwd"
    Then the output matches the golden file "golden/<word>.txt"

    Examples:
      | word |
      | one  |
      | two  |
'''
REFUSED = r'''
Feature: Refusals

  Scenario Outline: An outline
    When I run "echo <word>"
    Then the output is "old"

    Examples:
      | word |
      | one  |

  Scenario: A shared step
    When I run "echo new"
    Then it says "old"

  Scenario: A later failure
    When I try to run "echo crashed; exit 1"
    Then the output is "old"
    And it succeeds

  Scenario: A carriage return
    When I run "printf 'a\\r\\n'"
    Then the output is:
      """
      old
      """

  Scenario: Bytes
    When I run "printf '\\377'"
    Then the output is "old"

  Scenario: A secret
    Given the variable "MY_TOKEN" is inherited
    When I run "echo token: $MY_TOKEN"
    Then the output is "old"

  Scenario: No file
    Then the file "missing" is "old"

  Scenario: A golden file that is right for one
    When I run "echo old"
    Then the output matches the golden file "shared.txt"

  Scenario: And wrong for another
    When I run "echo new"
    Then the output matches the golden file "shared.txt"

  Rule: With a background
    Background:
      When I run "echo new"
      Then the output is "old"

    Scenario: A background
      Then the error output is empty
'''


def side(text, which):
    chosen = re.sub(r"«([^|]*)\|([^»]*)»", lambda found: found[which], text.lstrip())
    return chosen.replace("␣", " ").replace("→", "\t")


@pytest.fixture
def author(author):
    author.write("crewspec.yaml", "packs: [cli, http]")
    return author


@pytest.mark.parametrize(
    ("mark", "ending", "options"), [(b"", "\n", []), (codecs.BOM_UTF8, "\r\n", ["-n", "2"])]
)
def test_only_the_expected_texts_change(author, mark, ending, options):
    def saved(text):
        return mark + text.replace("\n", ending).encode()

    feature, golden = author.path / "my.feature", author.write("golden/one.txt", "")
    feature.write_bytes(saved(side(UPDATED, 1)))
    feature.chmod(0o600)
    golden.write_bytes(saved("one [..]\nold\n"))
    run = author.crewspec("run", "--update", *options)
    assert run.returncode == 0, run.stdout
    assert "updated my.feature (4 texts)" in run.stdout
    assert feature.read_bytes() == saved(side(UPDATED, 2))
    assert feature.stat().st_mode & 0o777 == 0o600
    assert golden.read_bytes() == saved("one [..]\n${HOME}\n")
    assert (author.path / "golden/two.txt").read_text().endswith("\n${HOME}\n")
    assert author.crewspec("run", "-k", "not two").returncode == 0


def test_what_cannot_be_right_is_refused(author, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "made-up-for-this-test")
    feature, golden = author.write("my.feature", REFUSED), author.write("shared.txt", "old\n")
    shared = '@steps\nFeature: Ours\nScenario: it says "<text>"\nThen the output is "<text>"\n'
    steps = author.write("steps/ours.feature", shared)
    run = author.crewspec("run", "--update")
    assert run.returncode == 1
    assert (feature.read_text(), steps.read_text()) == (REFUSED.lstrip(), shared)
    assert golden.read_text() == "old\n"
    for reason in [
        "9 failed, 1 passed",
        "a secret of yours",
        "in an outline",
        "part of a shared step",
        "left my.feature:17 alone: its scenario did not pass",
        "a doc string cannot hold",
        "not UTF-8",
        "need different texts",
        "in the Background",
    ]:
        assert reason in run.stdout


def test_a_file_that_is_edited_during_the_run_is_left_alone(author):
    feature = author.write(
        "my.feature",
        f"""
        Feature: f
          Scenario: s
            When I run "echo new"
            Then the output is "old"
            When I run "echo '# mine' >> {author.path}/my.feature"
        """,
    )
    before = feature.read_text()
    run = author.crewspec("run", "--update")
    assert (run.returncode, feature.read_text()) == (1, before + "# mine\n")
    assert "left my.feature alone: it changed during the run" in run.stdout


def test_a_golden_file_holds_any_bytes_and_tells_them_apart(author):
    text = r"""
        Feature: f
          Scenario: s
            When I run "printf 'a\\r\\n\\377' > made"
            Then the file "made" matches the golden file "made.bin"
        """
    author.write("my.feature", text)
    assert author.crewspec("run", "--update").returncode == 0
    assert (author.path / "made.bin").read_bytes() == b"a\r\n\xff"
    other = text.replace("Feature: f", "").replace(": s", ": t").replace("377", "376")
    author.write("my.feature", text.replace(r"\\r", "") + other)
    assert "2 failed" in author.crewspec("run").stdout
