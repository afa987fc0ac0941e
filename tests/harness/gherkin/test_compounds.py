"""Steps made of steps, and steps in Python that call sentences."""

import json
import sys
from importlib.resources import files

import pytest
from crewspec.gherkin.lint.command import lint

STEPS = r"""
    @steps
    Feature: Our steps
      Scenario: a note "<name>" says "<text>"
        Writes it in the notes folder.
        Given a file "notes/<name>" with "<text>"

      Scenario: a note "<name>" says:
        Given a file "notes/<name>" with:

      Scenario: these notes:
        Given a note "<name>" says "<text>"
        Examples:
          | name | text  |
          | a    | hello |

      Scenario: a quoted note:
        Given a note "quoted" says:
          ```
          quote <unique>:
            <docstring>
          ```

      Scenario: the note "<name>" has <count> lines
        When I run "grep -c '' notes/<name>"
        Then the output is "<count>"

      Scenario: the note "<name>" is short
        Then the note "<name>" has 1 lines
    """
PYTHON = """
    from crewspec.steps import given, then

    @given('a shouted note "{text}"')
    def shouted(run_step, text):
        run_step('a note "loud" says "<words>"', words=text.upper())
        run_step("Given these notes:", datatable=[["text", "name"], [text, "soft"]])

    @given("it never ends")
    def endless(run_step):
        run_step("it never ends")

    @then('"{path}" exists')
    def exists(path):
        assert path == "only here"
    """
USES = r"""
    Feature: Notes
      Scenario: Values, doc strings and tables
        Given a note "a" says "say \"hi\" <name>"
        And these notes:
          | text       | name |
          | "b" and \\ | b    |
          | sea        | c    |
        And a quoted note:
          ```
          one
          two
          ```
        Then the file "notes/a" is "say \"hi\" <name>"
        And the file "notes/b" is "\"b\" and \\"
        And the note "c" is short
        And the file "notes/quoted" contains "quote <unique>:\n  one\n  two"

      Scenario: From Python
        Given a shouted note "a \"b\""
        Then the file "notes/loud" is "A \"B\""
        And the file "notes/soft" is "a \"b\""
        And "only here" exists

      Scenario: Too long
        Given a note "a" says "1\n2"
        Then the note "a" is short

      Scenario: Endless
        Given it never ends
        Then it succeeds
    """


@pytest.fixture
def project(author):
    author.write("crewspec.yaml", "packs: [cli]")
    author.write("steps/ours.feature", STEPS)
    return author


def test_they_run_nest_and_fail_with_every_line(project):
    project.write("steps/more.py", PYTHON)
    project.write("features/notes.feature", USES)
    output = project.crewspec("run", ".").stdout
    assert " 2 failed, 2 passed in " in output, output
    assert (
        '>>   26  Then the note "a" is short\n'
        '>>         Then the note "a" has 1 lines  # steps/ours.feature:28\n'
        "ok           When I run \"grep -c '' notes/a\"  # steps/ours.feature:24\n"
        '>>           Then the output is "1"  # steps/ours.feature:25\n'
    ) in output
    assert "does one call itself?" in output
    scenarios = json.loads((project.path / "reports/results.json").read_text())["scenarios"]
    assert [step["path"] for step in scenarios[1]["steps"][0]["steps"]] == ["steps/more.py"] * 2
    assert "in steps/ours.feature:25: Then" in (project.path / "reports/cucumber.json").read_text()


def test_update_rewrites_a_doc_string_that_is_handed_on(project):
    project.write("steps/more.feature", "@steps\nFeature: f\nScenario: so:\nThen the output is:")
    text = 'Feature: f\nScenario: s\nWhen I run "echo new"\nThen so:\n```\n{}\n```\n'
    feature = project.write("my.feature", text.format("old"))
    project.crewspec("run", "--update")
    assert feature.read_text() == text.format("new")


def test_a_conversation_may_be_made_of_them_and_still_waits_to_be_asked_for(project):
    bot = f"{sys.executable} {files('crewspec.fakes') / 'repl.py'}"
    project.write("crewspec.yaml", f"agents: {{bot: {{driver: repl, command: {bot}}}}}")
    project.write(
        "steps/chat.feature",
        """
        @steps
        Feature: Chat
          Scenario: the bot never says "<word>"
            Given a conversation with "bot"
            When I say "hello"
            Then the answer does not contain "<word>"
        """,
    )
    project.write("chat.feature", 'Feature: f\nScenario: s\nThen the bot never says "xylophone"')
    assert " 1 deselected in " in project.crewspec("run").stdout
    assert " 1 passed in " in project.crewspec("run", "chat.feature").stdout


def test_the_list_of_steps_has_them_from_above_too(project):
    project.write("features/my.feature", "Feature: f")
    (project.path / "steps").rename(project.path / "features/steps")
    assert (
        'Given a note "<name>" says "<text>"\n    Writes it in the notes folder.\n'
        in project.crewspec("steps", "note").stdout
    )


@pytest.mark.parametrize(
    ("definition", "use", "problem"),
    [
        ("", "Given these notes:\n| name |\n| a |", "use.feature:3: this step needs the columns"),
        ("", "Given a quoted note:", "needs a doc string below it"),
        ("", 'Given a note "a" says:\n| a |', "steps/ours.feature:8: this step takes no table"),
        ("", 'Then a note "a" says "b"', "acts and checks nothing"),
        ("", 'Then the note "a" is short\n| a |', "takes no table"),
        ("Scenario: a\nGiven b\nScenario: b\nGiven a", "Given a", "never end: a -> b -> a"),
        ('Scenario: a "<x>"\nGiven a "<x>"', "", "ours.feature:30: "),
        ('Scenario: a "<x>"\nGiven I rnu "<x>"', "", "ours.feature:30: undefined step"),
        ("Scenario: a <x>\nThen it fails with exit code <x>", "Then a b", "30: undefined step"),
        ('Scenario: a "<name>"\nGiven I run "<nmae>"', "", "did you mean <name>?"),
        ("Scenario: a\nScenario: b\nGiven a", "", "and the steps that it stands for"),
    ],
)
def test_lint_finds_mistakes_in_definitions_and_in_uses(project, definition, use, problem):
    steps = project.path / "steps/ours.feature"
    steps.write_text(steps.read_text() + definition)
    feature = project.write("use.feature", f"Feature: f\nScenario: s\n{use}\nThen it succeeds")
    problems = [str(each) for each in lint([steps, feature]) if not each.is_warning]
    assert any(problem in each for each in problems), problems


def test_sound_ones_pass_lint(project):
    assert lint([project.path / "steps/ours.feature"]) == []
