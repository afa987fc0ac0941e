import codecs

import pytest
from crewspec.cli import main
from crewspec.crew.catalog import IDS, missing_ids, unused_steps
from crewspec.gherkin.features import FeatureSource, feature_files
from crewspec.gherkin.vocabulary import packaged_scenarios, vocabulary_for

GOOD = '''\
Feature: Prose may look like a step
  When a task is ready, it runs. Give it a moment,
  and the agent starts. Note: the rest is checked below.

  @MINE-01
  Scenario: café
    Given the backlog:
      | id  | repos |
      | T-1 | alpha |
    And the agent will:
      """yaml
      - write: {${HOME}/a: b}
      - wait
      """
    When the orchestrator ticks
    Then "T-1" is running
'''
SECOND = "  Scenario: {}\n    Then it succeeds\n"


@pytest.fixture
def lint(author, monkeypatch, capsys):
    def lint(content):
        monkeypatch.chdir(author.path)
        raw = content if isinstance(content, bytes) else content.encode()
        (author.path / "my.feature").write_bytes(raw)
        status = main(["lint"])
        problems = capsys.readouterr().out.splitlines()
        assert status == (1 if problems else 0)
        return problems

    return lint


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.encode(),
        codecs.BOM_UTF8 + GOOD.encode(),
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.replace("  ", "\t").encode(),
        GOOD.replace("\n", "  \n").rstrip().encode(),
    ],
    ids=["clean", "byte-order mark", "CRLF", "tabs", "trailing spaces"],
)
def test_a_good_file_passes_however_it_was_saved(lint, saved):
    assert lint(saved) == []


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("orchestrator ticks", "orchestrater tick", "15: undefined step"),
        ('"T-1" is running', '"T-1" is runing', 'the nearest is: "<task>" is running'),
        ('    Then "T-1" is running\n', "", "6: this scenario has no Then"),
        ('"T-1" is running', "the orchestrator ticks", "16: this step acts and checks nothing"),
        ("café\n", 'café\n    Gven a cloned repo "a"\n', "7: this line is read as description"),
        ("café\n", 'café\n    given a cloned repo "a"\n', 'did you mean "Given", not "given"'),
        ("café\n", 'café\n    Gvien a clonned repo "a"\n', 'did you mean "Given", not "Gvien"'),
        ("café\n", 'café\n    a cloned repo "a"\n', "start it with Given"),
        ("below.\n", "below.\n  Senario: lost\n", "4: this line is read as description and never"),
        ("below.\n", "below.\n    Then it succeeds\n", 'is the "Scenario:" above it missing'),
        ("running\n", "running\n" + SECOND.format("café"), '17: the name "café" is repeated'),
        (
            "running\n",
            "running\n  @MINE-01\n" + SECOND.format("b"),
            "18: the ID MINE-01 is repeated",
        ),
        ("ticks\n", "ticks\n      | a |\n", "15: this step takes no table"),
        ("ticks\n", 'ticks\n      """\n      """\n', "15: this step takes no doc string"),
        ("the orchestrator ticks", "the backlog:", "15: this step needs a table"),
        ("| repos |", "| repo  |", '8: unknown column "repo"; did you mean "repos"?'),
        ("| repos |", "| id    |", '8: the column "id" is there twice'),
        ("- wait", "- wiat", '13: unknown action "wiat"'),
        ("- wait", "- wait: a: b", "13: bad YAML"),
        ("    When", "    Wehn", '15: Gherkin syntax: expected a step or "Scenario:" here'),
        ('      """\n    When', "    When", "is a doc string left open?"),
        ("| T-1 | alpha |", "| T-1 |", "9: Gherkin syntax: inconsistent cell count"),
        ("Scenario:", "Scenario Outline:", "6: this outline has no rows"),
        (
            "repos |\n      | T-1 | alpha |",
            "repos |\n      | T-1 | alpha | x",
            "9: this row does not",
        ),
        ("- wait", "- write: {a: b, a: c}", '13: bad YAML: "a" is given twice'),
        ('"T-1" is running', "\u201cT-1\u201d is running", '; write it as: "T-1" is running'),
        ("the orchestrator ticks", "The orchestrator\xa0 ticks.", "as: the orchestrator ticks"),
        (
            '"T-1" is running\n',
            '"<tsak>" is running\n    Examples:\n      | task |\n      | <b> |\n',
            "16: no column of the examples is called <tsak>; did you mean <task>?",
        ),
        (GOOD, "# nothing\n", "1: the file is empty"),
        (GOOD, "Feature: bare\n", "1: this feature has no scenario"),
    ],
)
def test_each_mistake_is_one_problem_at_its_line(lint, old, new, problem):
    assert old in GOOD
    [found] = lint(GOOD.replace(old, new))
    assert found.startswith("my.feature:")
    assert problem in found


def test_another_encoding_is_named(lint):
    assert lint(GOOD.encode("latin-1")) == [
        "my.feature:6: this is not UTF-8; save the file as UTF-8"
    ]


def test_every_row_of_an_outline_is_checked(lint):
    rows = "    Examples:\n      | state |\n      | paused |\n      | asleep |\n"
    [found] = lint(GOOD.replace("is running", "is <state>") + rows)
    assert 'undefined step: "T-1" is asleep' in found


def test_an_id_repeated_in_another_file(author, lint):
    author.write("a/first.feature", GOOD)
    assert lint(GOOD) == ["my.feature:6: the ID MINE-01 is repeated from a/first.feature:6"]


@pytest.mark.parametrize("module", ["steps/mine.py", "conftest.py"])
@pytest.mark.parametrize(
    ("definition", "problem"),
    [
        ("@then('it rains')\ndef _(): ...", None),
        ("@then('it rains')\nasync def _(): ...", "`async def`"),
        ("@given('it rains')\ndef _(): ...", "it is defined for Given only"),
        ("@then('it rains')\n@then(parsers.re('it r.*'))\ndef _(): ...", "ambiguous step"),
        ("\nnot_defined", ".py:3: cannot be imported: NameError"),
    ],
)
def test_an_authors_own_steps(author, lint, module, definition, problem):
    author.write(module, f"from pytest_bdd import given, parsers, then\n{definition}\n")
    found = lint(GOOD.replace('"T-1" is running', "it rains"))
    assert [problem in each for each in found] == ([True] if problem else [])


def test_a_steps_folder_that_is_something_else_is_not_imported(author, lint):
    author.write("steps/deploy.py", "raise SystemExit('deployed')\n")
    assert lint(GOOD) == []


@pytest.mark.parametrize(("path", "said"), [("nowhere", "does not exist"), (".", "no .feature")])
def test_nothing_to_lint_is_an_error(author, path, said):
    result = author.crewspec("lint", path)
    assert (result.returncode, said in result.stdout) == (2, True)


def test_the_catalog_is_whole_and_a_gap_would_be_found():
    catalog = [FeatureSource(path) for path in feature_files(packaged_scenarios() / "catalog")]
    assert (len(IDS), list(missing_ids(catalog))) == (54, [])
    without = [source for source in catalog if source.path.stem != "session"]
    assert [problem.text[-10:] for problem in missing_ids(without)] == [
        f"SESSION-0{n}" for n in (1, 2, 3)
    ]


def test_an_unused_step_is_found(author):
    source = FeatureSource(author.write("my.feature", GOOD))
    unused = [each.text for each in unused_steps([source], vocabulary_for(author.path))]
    assert any("the scripted agent is installed" in text for text in unused)
    assert not any("the orchestrator ticks" in text for text in unused)


def test_a_file_is_found_whatever_the_case_of_its_suffix(author):
    author.write("MY.FEATURE", "Feature: f\nScenario: s\nThen it sings\n")
    assert "MY.FEATURE:3: undefined step" in author.crewspec("lint").stdout
    assert "MY.FEATURE:3: undefined step" in author.crewspec("run", ".").stdout


def test_a_secret_in_a_step_is_masked(lint):
    text = 'Feature: F\n  Scenario: S\n    When I rnu "API_TOKEN=hush-hush-42 deploy"\n'
    said = str(lint(text))
    assert "API_TOKEN=***" in said
    assert "hush" not in said
