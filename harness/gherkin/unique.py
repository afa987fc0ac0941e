"""`<unique>` in a step is a word made up for one run of its scenario, so no program can know it."""

import os

import pytest
from pytest_bdd.parser import Scenario

from .cucumber import CucumberScenario

PLACEHOLDER = "unique"
#: On an item, for its latest run.
WORD = pytest.StashKey[str]()


def fill_in(scenario: Scenario) -> str:
    """In this run's own copies of the steps, so that failures and reports show the word."""
    written, word = f"<{PLACEHOLDER}>", "x" + os.urandom(4).hex()
    if isinstance(scenario, CucumberScenario):
        return written
    for step in scenario.steps:
        step.name = step.name.replace(written, word)
        step.docstring = step.docstring and step.docstring.replace(written, word)
        for row in step.datatable.rows if step.datatable else ():
            for cell in row.cells:
                cell.value = cell.value.replace(written, word)
    return word
