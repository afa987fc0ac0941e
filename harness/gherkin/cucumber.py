"""Reading a feature as Cucumber does, for a suite that was written for it.

Names may repeat, text stands exactly as it was typed, and a file may be empty.
"""

from collections.abc import Mapping

from pytest_bdd import gherkin_parser
from pytest_bdd.parser import Feature, Rule, Scenario, ScenarioTemplate

from .features import FeatureSource, is_blank

# As markers they would change the run, as @xfail would its verdict.
PYTESTS_OWN_TAGS = ("xfail", "skipif", "parametrize", "usefixtures", "filterwarnings")


def can_be_a_marker(tag: str) -> bool:
    name = tag.partition(":")[0]
    return name[:1] not in ("", "_") and name not in PYTESTS_OWN_TAGS


class CucumberSource(FeatureSource):
    def by_test_name(self) -> dict[str, ScenarioTemplate]:
        tests: dict[str, ScenarioTemplate] = {}
        for scenario in self.scenarios:
            name = scenario.name
            if not name or name in tests:
                name = f"{name or scenario.keyword} (line {scenario.line_number})"
            if any(scenario.examples) or not scenario.templated:
                tests[name] = scenario
        return tests

    def parse_scenario(
        self, scenario_data: gherkin_parser.Scenario, feature: Feature, rule: Rule | None = None
    ) -> ScenarioTemplate:
        scenario = super().parse_scenario(scenario_data, feature, rule)
        scenario.__class__ = _Template
        of_tables = [table.tags for table in scenario.examples]
        for tags in [feature.tags, rule.tags if rule else set(), scenario.tags, *of_tables]:
            tags -= {tag for tag in tags if not can_be_a_marker(tag)}
        return scenario

    def _tidied(self, lines: list[str]) -> list[str]:
        return ["Feature:"] if is_blank(lines) else lines


class CucumberScenario(Scenario):
    """Its steps are final: `<unique>` means nothing in them."""


class _Template(ScenarioTemplate):
    def render(self, context: Mapping[str, object]) -> Scenario:
        """Column by column, wherever its name stands in brackets, but not in a Background."""

        def filled(text: str) -> str:
            for column, value in context.items():
                text = text.replace(f"<{column}>", str(value))
            return text

        scenario = CucumberScenario(**vars(super().render({})))
        scenario.name = filled(scenario.name)
        for step in scenario.steps[len(self.all_background_steps) :]:
            step.name = filled(step.name)
            step.docstring = step.docstring and filled(step.docstring)
            for row in step.datatable.rows if step.datatable else []:
                for cell in row.cells:
                    cell.value = filled(cell.value)
        return scenario
