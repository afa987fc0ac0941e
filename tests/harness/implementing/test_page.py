"""The implementers' page says all that the catalog asks for, and nothing that is only ours."""

import re
from pathlib import Path

import pytest
import yaml
from crewspec.crew.catalog import IDS
from crewspec.gherkin.features import FeatureSource
from crewspec.implementing import page

ROOT = Path(__file__).parents[3]
PAGE = page.text()
# From the subject of a commit that every repo starts with.
SCENERY = {"seed"}


def words(text):
    return set(re.findall(r"[\w-]*\w", re.sub(r"\$\{[^}]*\}", "", str(text)).lower()))


def keys_in(value):
    if isinstance(value, dict):
        return {*value, *keys_in(list(value.values()))}
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def demands(scenario):
    """The words that an implementation has to know, since the scenario does not hand them over."""
    given, checked, keys = set(), set(), set()
    for call in page.calls_in(scenario):
        step, arguments = call.step, call.arguments
        table = step.datatable.raw() if step.datatable else [[]]
        keys |= {*table[0], arguments.get("key", "")}
        if step.docstring and call.definition.doc not in ("text", "script", "attempts"):
            keys |= keys_in(yaml.safe_load(step.docstring))
        values = [value for value in arguments.values() if isinstance(value, str | list)]
        if call.is_check:
            quoted = re.findall(r'"([^"]*)"', step.name)
            checked |= words([*quoted, *re.findall(r"exit code (\d+)", step.name)])
            checked |= words(step.docstring or "") - {"null"}
        else:
            given |= words([*values, *table]) | words(step.docstring or "")
    tasks = {word for word in checked if re.fullmatch(r"(fixture-)?task-\d", word)}
    return (checked - given - tasks - SCENERY) | words(keys or "")


def lacking(scenario):
    """Only code and exit codes count: a word in the page's prose may be there by chance."""
    code = re.findall(r"```.*?```|`[^`]+`|^\| \d \|", PAGE, re.DOTALL | re.MULTILINE)
    return demands(scenario) - words(" ".join(code))


def test_the_page_has_every_event_key_and_word_that_the_catalog_demands():
    assert {each.name: gaps for each in page.catalog() if (gaps := lacking(each))} == {}


@pytest.mark.parametrize(
    ("step", "word"),
    [
        ('Then the output mentions "dirty"', "dirty"),
        ('Then the log has a "session_closed" event', "session_closed"),
        ('Then the record of "TASK-1" includes:\n"""\nbaseBranch: main\n"""', "basebranch"),
        ('Given the setting "git.branchPrefix" is "bot"', "branchprefix"),
        ("Then it fails with exit code 4", "4"),
    ],
)
def test_a_new_demand_would_be_noticed(tmp_path, step, word):
    (tmp_path / "a.feature").write_text(f"Feature: f\nScenario: s\n{step}\n")
    assert lacking(FeatureSource(tmp_path / "a.feature").scenarios[0]) == {word}


def test_each_word_that_must_be_absent_before_its_cause_is_marked():
    steps = [step.name for scenario in page.catalog() for step in scenario.steps]
    negative = " ".join(step for step in steps if "does not mention" in step)
    never_true = {"README.md", "alpha", "http", "https"}
    marked = set(re.findall(r"`([^`]+)`†", PAGE))
    assert set(re.findall(r'"([^"]*)"', negative)) - never_true == marked


def test_every_command_of_a_step_and_of_the_agent_is_there():
    assert '| I clean up "TASK-1" by force | `crew cleanup fixture:TASK-1 --force` |' in PAGE
    assert "| the orchestrator is watching in the background | `crew start --watch` |" in PAGE
    assert "| `repo-add` | `crew repo add beta --task fixture:TASK-1` |" in PAGE


def test_none_of_our_extras_is_there():
    extras = "attic restore attach notify ledger outbox dirty --dry-run writablePaths preset"
    assert words(PAGE) & words(extras) == set()


def test_the_sections_are_listed_in_the_order_in_which_they_run():
    listed = re.findall(r"^\| ([A-Z]+-01) to ", PAGE, re.MULTILINE)
    assert listed == [id for id in IDS if id.endswith("-01")]


def test_the_docs_count_the_catalog_rightly():
    docs = " ".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    assert set(re.findall(r"(\d+) catalog scenarios", docs)) == {str(len(page.catalog()))}
