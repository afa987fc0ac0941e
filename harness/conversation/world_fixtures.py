"""Fixtures are made once for a scenario, so a world that one of them takes is not a run's."""

import pytest

from ..gherkin.calls import StepCall
from .errors import Mistake
from .world_steps import FIXTURE

NOT_THE_AGENTS = (
    "so it would act once, in a world that the agent never sees; in a conversation, give the step "
    "a `world` parameter, and set up from that"
)


def refuse_world_by_fixture(request: pytest.FixtureRequest, call: StepCall) -> None:
    for name in sorted(call.definition.parameters.keys() - {FIXTURE, *call.arguments}):
        if _leads_to_the_world(request, name, set()):
            problem = f'this step gets the world through the fixture "{name}"'
            raise Mistake(f"{problem}, {NOT_THE_AGENTS}")


def _leads_to_the_world(request: pytest.FixtureRequest, name: str, met: set[str]) -> bool:
    if name == FIXTURE:
        return True
    if name in met:  # a fixture may take the one that it overrides
        return False
    met.add(name)
    definitions = request._fixturemanager.getfixturedefs(name, request.node) or ()
    taken = [argument for each in definitions for argument in each.argnames]
    return any(_leads_to_the_world(request, argument, met) for argument in taken)
