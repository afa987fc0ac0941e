"""Conversations in pytest: the fixture, and playing a script once it is written."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path

import msgspec
import pytest
from pytest_bdd.parser import Scenario

from ..gherkin.calls import StepCall
from ..gherkin.collection import SCENARIO, VOCABULARY
from ..gherkin.lint.problem import Advice, shown
from ..gherkin.places import ROW
from ..gherkin.step_results import STEPS
from ..masking import SECRETS
from ..world.plugin import AGENT, WORLD, open_world
from ..world.world import World
from .actions import Dispatch
from .errors import Mistake
from .needs import Provisions
from .options import BUDGET
from .planning import agent_finder, demands_of, mistakes_in
from .played_steps import settle_steps
from .player import play
from .progress import announce
from .repeats import Repeats
from .reporting import ATTRIBUTE, TranscriptWriter, describe
from .rescoring import rescore
from .script import Script
from .selection import MARKER, holds_conversation
from .tags import NAMES
from .transcript import MODEL_LABELLED, ConversationResult
from .world_fixtures import NOT_THE_AGENTS, refuse_world_by_fixture
from .writing import FIXTURE, is_world_step, new_script, refuse_other_step, write

#: On an item from when its conversation begins.
RESULT = pytest.StashKey[ConversationResult]()
SCRIPT = pytest.StashKey[Script]()
_PROVISIONS = pytest.StashKey[Provisions]()


def pytest_configure(config: pytest.Config) -> None:
    # pexpect forks, and the child does nothing but set up its terminal and exec.
    config.addinivalue_line("filterwarnings", "ignore:.*use of forkpty:DeprecationWarning")
    # On a table of examples, pytest-bdd makes `@repeat:3` a marker that cannot be registered.
    tags = "|".join(NAMES)
    config.addinivalue_line("filterwarnings", f"ignore:Unknown pytest.mark.({tags})")
    if not hasattr(config, "workerinput"):
        reports = _folder(config, config.getoption("report_dir"))
        config.pluginmanager.register(TranscriptWriter(config, reports))


def pytest_collection_finish(session: pytest.Session) -> None:
    """Lint has passed, but only now is it known who the agent under test is.

    An xdist worker cannot end the session: there, each scenario fails before its agent starts.
    """
    if not (hasattr(session.config, "workerinput") or session.config.getoption("collectonly")):
        items = filter(holds_conversation, session.items)
        if found := [text for item in items for text in _mistakes_with_the_options(item)]:
            raise pytest.UsageError(*dict.fromkeys(found))


def pytest_crewspec_sharded(
    config: pytest.Config, own: list[pytest.Item], whole: list[pytest.Item]
) -> None:
    """Shards cannot ask each other, so each gets as much of the budget as it has of the runs."""

    def runs_in(items: list[pytest.Item]) -> int:
        renderings = map(_rendering_of, filter(holds_conversation, items))
        return sum(demands_of(*each, config.getoption("repeat")).repeat for each in renderings)

    if (budget := config.stash[BUDGET]) and (runs := runs_in(own)):
        budget.share = runs / runs_in(whole)


@pytest.fixture
def conversation(request: pytest.FixtureRequest) -> Script:
    """The script that this scenario's steps write, to be played after the last of them."""
    finder = agent_finder(request.node.path, request.config.getoption("agent"), must_know=True)
    script = new_script(finder, request.node.stash[VOCABULARY], request.getfixturevalue)
    request.node.stash[SCRIPT] = script
    return script


def pytest_crewspec_put_off_call(request: pytest.FixtureRequest, call: StepCall) -> bool | None:
    """A world step is only written down, for each run to take."""
    item = request.node
    if not (item.get_closest_marker(MARKER) and holds_conversation(item)):
        return None
    refuse_world_by_fixture(request, call)
    if not is_world_step(call):
        return None
    write(request.getfixturevalue(FIXTURE), call, request.getfixturevalue)
    return True


def pytest_crewspec_before_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    if script := request.node.stash.get(SCRIPT, None):
        refuse_other_step(script, call)
        script.at(call.step)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    item = pyfuncitem
    had_a_world = WORLD in item.stash  # from an autouse fixture, which is meant for any scenario
    try:
        outcome = yield
        script = item.stash.get(SCRIPT, None)
        if script is None:
            return outcome
        if not holds_conversation(item):  # so it has not been held back until asked for
            raise Mistake('a conversation opens with the step: Given a conversation with "NAME"')
        if WORLD in item.stash and not had_a_world:
            raise Mistake(f"a step asked for the fixture `world`, {NOT_THE_AGENTS}")
        script.finish()
        result = (
            _rescored(item, script) if item.config.getoption("rescore") else _played(item, script)
        )
    except Mistake as mistake:
        raise pytest.fail.Exception(str(mistake), pytrace=False) from None
    finally:
        if SCRIPT in item.stash:
            del item.stash[SCRIPT]
    item.stash[RESULT] = result
    settle_steps(item.stash[STEPS], script, result)
    item.user_properties += [(MODEL_LABELLED, step.note) for step in item.stash[STEPS] if step.note]
    if not result.passed:
        pytest.fail(describe(result), pytrace=False)
    return outcome


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if RESULT in item.stash:
        vars(report)[ATTRIBUTE] = msgspec.to_builtins(item.stash[RESULT])
        del item.stash[RESULT]
    return report


def _played(item: pytest.Function, script: Script) -> ConversationResult:
    config, agent = item.config, script.agent
    assert agent
    demands = demands_of(*_rendering_of(item), config.getoption("repeat"))
    config.stash.setdefault(_PROVISIONS, Provisions()).require(agent, demands.needs)
    item.stash[AGENT] = (agent.name, agent.settings.address)
    crew = item._request.getfixturevalue("crew_command") if script.has(Dispatch) else ()
    if script.world_steps:
        script.open_world = _world_opener(item._request, script)
    jobs, all_runs = config.getoption("jobs"), config.getoption("all_runs")
    tell = partial(announce, item, demands.repeat)
    return play(script, agent, Repeats(demands, jobs, all_runs, config.stash[BUDGET], tell), crew)


def _rescored(item: pytest.Item, script: Script) -> ConversationResult:
    config = item.config
    place = _folder(config, config.getoption("saved_in") or config.getoption("report_dir"))
    demands = partial(demands_of, *_rendering_of(item))
    return rescore(script, item.nodeid, place, demands, config.stash[SECRETS])


def _folder(config: pytest.Config, typed: str) -> Path:
    return config.invocation_params.dir / Path(typed).expanduser()


def _world_opener(request: pytest.FixtureRequest, script: Script) -> Callable[[], World]:
    is_general = all(step.is_general for step in script.world_steps)
    kind = World if is_general else request.getfixturevalue("new_world")
    folder, secrets = request.getfixturevalue("worlds_folder"), request.config.stash[SECRETS]

    def open_one() -> World:
        world = open_world(request.node, folder, kind)
        world.cleanup.callback(lambda: secrets.note(world.env))  # before the run is shown
        return world

    return open_one


def _rendering_of(item: pytest.Item) -> tuple[Scenario, list[str]]:
    """The item's scenario with its row of examples filled in, and that row's tags."""
    row = item.stash.get(ROW, None)
    return item.stash[SCENARIO].render(row.values if row else {}), sorted(row.tags) if row else []


def _mistakes_with_the_options(item: pytest.Item) -> Iterator[str]:
    find = agent_finder(item.path, item.config.getoption("agent"), must_know=True)
    for line, text in mistakes_in(*_rendering_of(item), item.stash[VOCABULARY], find):
        if not isinstance(text, Advice):
            yield f"{shown(item.path)}:{line}: {text}"
