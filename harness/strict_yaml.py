"""YAML as people write it, in doc strings and files: nothing in it is dropped without a word."""

from typing import Any

import yaml


class BadYaml(AssertionError):
    """YAML that its reader cannot use. `line` counts from 0, within that text."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


class NoRepeatsLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would keep only the last value."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f'"{key.value}" is given twice'
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def parse_yaml(text: str) -> Any:
    try:
        return yaml.load(text, NoRepeatsLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else None
        raise BadYaml(f"bad YAML: {error.problem}", line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadYaml(f"bad YAML: {error}") from None


def line_of_item(text: str, index: int) -> int:
    """Where an item of a YAML list starts."""
    items = yaml.compose(text, yaml.SafeLoader)
    assert items is not None
    return int(items.value[index].start_mark.line)
