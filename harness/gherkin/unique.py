"""`<unique>` in a step is a word made up for one run of its scenario, so no program can know it."""

import secrets

import pytest
from pytest_bdd.parser import Scenario, Step, render_string

from .cucumber import CucumberScenario

PLACEHOLDER = "unique"


@pytest.hookimpl(tryfirst=True)  # so that failures and reports show the word
def pytest_bdd_before_scenario(scenario: Scenario) -> None:
    if isinstance(scenario, CucumberScenario):
        return
    word = {PLACEHOLDER: "x" + secrets.token_hex(4)}
    for step in scenario.steps:  # this run's own copies
        step.name = render_string(step.name, word)
        step.docstring = step.docstring and render_string(step.docstring, word)
        step.datatable = step.datatable and Step.render_datatable(step.datatable, word)
