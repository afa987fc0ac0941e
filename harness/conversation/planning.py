"""Writing a scenario's script ahead of time, to find its mistakes before anything starts."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_bdd.parser import Scenario, ScenarioTemplate

from ..gherkin.calls import StepCall
from ..gherkin.inner_steps import spelt_out
from ..gherkin.lint.problem import Advice
from ..gherkin.vocabulary import Vocabulary
from .config import Agent, find_agent
from .errors import Mistake
from .needs import unmet
from .script import AgentFinder
from .tags import Demands, read_tags
from .writing import FIXTURE, RUN_STEP, NotYet, new_script, write

OPENING = "a conversation with "


def is_conversation(scenario: Scenario | ScenarioTemplate, vocabulary: Vocabulary) -> bool:
    return any(step.name.startswith(OPENING) for step in spelt_out(scenario.steps, vocabulary))


def agent_finder(feature: Path, chosen: str | None, *, must_know: bool) -> AgentFinder:
    """Lint cannot know which agent will be under test, so it leaves that one open."""

    def find(name: str | None) -> Agent | None:
        if name is None and not must_know:
            return None
        return find_agent(name or chosen, feature, Path.cwd())

    return find


def demands_of(scenario: Scenario, row_tags: Iterable[str], repeat: int | None = None) -> Demands:
    outer = [scenario.feature.tags, scenario.rule.tags if scenario.rule else set()]
    return read_tags([*outer, scenario.tags, row_tags], repeat)


def lint(template: ScenarioTemplate, vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    find = agent_finder(Path(template.feature.filename), None, must_know=False)
    rows = [(row, table.tags) for table in template.examples for row in table.as_contexts()]
    for row, row_tags in rows or [({}, set())]:
        yield from mistakes_in(template.render(row), row_tags, vocabulary, find)


def mistakes_in(
    scenario: Scenario, row_tags: Iterable[str], vocabulary: Vocabulary, find: AgentFinder
) -> Iterator[tuple[int, str]]:
    """Each with its line. An undefined step is left for lint to report."""
    script, whole = new_script(find, vocabulary, None), True
    opens = is_conversation(scenario, vocabulary)
    for step in spelt_out(scenario.steps, vocabulary):
        found = vocabulary.meanings(step)
        try:
            if len(found) != 1 or found[0].compound or RUN_STEP in found[0].parameters:
                raise NotYet
            if opens or FIXTURE in found[0].parameters:
                write(script, StepCall(step, found[0]), None)
        except NotYet:
            whole = False
            break
        except Mistake as mistake:
            whole = False
            yield step.line_number, str(mistake)
            if step.type != "then":  # later steps would only complain of what this one left out
                break
    try:
        demands = demands_of(scenario, row_tags)
        if whole and script.begun:
            script.finish()
            yield from ((scenario.line_number, text) for text in _unmet(script.agent, demands))
        elif not opens and demands.repeat > 1:
            raise Mistake("@repeat is for conversations; to repeat this scenario, use --stress N")
    except Mistake as mistake:
        yield mistake.line or scenario.line_number, str(mistake)


def _unmet(agent: Agent | None, demands: Demands) -> Iterator[Advice]:
    """Only a warning, so that the other scenarios run. Lint runs no `provides` command."""
    provides = agent.settings.provides if agent else None
    if agent and isinstance(provides, list) and (problem := unmet(agent, demands.needs, provides)):
        yield Advice(problem)
