"""Writing a scenario's script ahead of time, to find its mistakes before anything starts."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_bdd.parser import Scenario, ScenarioTemplate, Step

from ..gherkin.inner_steps import spelt_out
from ..gherkin.lint.problem import Advice
from ..gherkin.vocabulary import Definition, Vocabulary
from .config import Agent, find_agent
from .errors import Mistake
from .needs import unmet
from .script import AgentFinder, Script
from .tags import Demands, read_tags

OPENING = "a conversation with "
FIXTURE = "conversation"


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
    script, whole = Script(find), True
    for step in spelt_out(scenario.steps, vocabulary):
        script.at(step)
        found = vocabulary.meanings(step)
        try:
            if len(found) != 1 or found[0].compound or not _write(script, step, found[0]):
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
        elif not is_conversation(scenario, vocabulary) and demands.repeat > 1:
            raise Mistake("@repeat is for conversations; to repeat this scenario, use --stress N")
    except Mistake as mistake:
        yield mistake.line or scenario.line_number, str(mistake)


def _unmet(agent: Agent | None, demands: Demands) -> Iterator[Advice]:
    """Only a warning, so that the other scenarios run. Lint runs no `provides` command."""
    provides = agent.settings.provides if agent else None
    if agent and isinstance(provides, list) and (problem := unmet(agent, demands.needs, provides)):
        yield Advice(problem)


def refuse_other_step(script: Script, definition: Definition) -> None:
    if script.begun and definition.parameters.keys().isdisjoint([FIXTURE, "run_step"]):
        raise Mistake(
            "this step is not for conversations, and would run once, before any turn; move it "
            "above the conversation's first step, or define it with crewspec.steps.check"
        )


def _write(script: Script, step: Step, meaning: Definition) -> bool:
    """False for a step that cannot be followed until it runs, since it needs other fixtures."""
    refuse_other_step(script, meaning)
    definition, wanted = meaning.context, meaning.parameters
    if FIXTURE not in wanted:
        return "run_step" not in wanted
    known = definition.parser.parse_arguments(step.name) or {}
    for name in known.keys() & definition.converters.keys():
        known[name] = definition.converters[name](known[name])
    known[FIXTURE] = script
    if step.docstring is not None:
        known["docstring"] = step.docstring
    if step.datatable is not None:
        known["datatable"] = step.datatable.raw()
    if not wanted.keys() <= known.keys():
        return False
    definition.step_func(**{name: known[name] for name in wanted})
    return True
