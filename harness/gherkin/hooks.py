"""The hooks that crewspec adds to pytest-bdd's, which tell only of a scenario's own steps."""

import pytest

from .calls import StepCall


def pytest_crewspec_before_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    """Before the function of any step, an inner one too. Its fixtures have been set up."""


@pytest.hookspec(firstresult=True)
def pytest_crewspec_put_off_call(request: pytest.FixtureRequest, call: StepCall) -> bool | None:
    """True from a plugin that will call the step's function later. No fixture is then set up."""


def pytest_crewspec_sharded(
    config: pytest.Config, own: list[pytest.Item], whole: list[pytest.Item]
) -> None:
    """`--shard` has left this run only its `own` items, out of the `whole` selection."""
