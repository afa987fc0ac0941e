"""The hooks that crewspec adds to pytest-bdd's, which tell only of a scenario's own steps."""

import pytest

from .calls import StepCall


def pytest_crewspec_before_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    """Before the function of any step, an inner one too. Its fixtures have been set up."""
