"""Conversations spend the user's money and use their logins, so they run only when asked for."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import pytest
from _pytest.mark.expression import Expression

from ..gherkin.collection import SCENARIO, VOCABULARY
from .planning import is_conversation

MARKER = "conversation"
REAL_AGENTS = "real-agents"
#: Set by scripts/test-agents, inside the namespace where the real CLIs can reach nothing.
REAL_AGENTS_VARIABLE = "CREWSPEC_REAL_AGENTS"

UNASKED = pytest.StashKey[list[pytest.Item]]()


def holds_conversation(item: pytest.Item) -> bool:
    return SCENARIO in item.stash and is_conversation(item.stash[SCENARIO], item.stash[VOCABULARY])


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{MARKER}: talks to a real agent; set automatically")
    config.addinivalue_line("markers", f"{REAL_AGENTS}: starts claude or codex; see test-agents")


def pytest_itemcollected(item: pytest.Item) -> None:
    if holds_conversation(item):
        item.add_marker(MARKER)


@pytest.hookimpl(tryfirst=True)  # before -k and -m have thinned out what each folder holds
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    rescoring = config.getoption("rescore")  # which spends nothing, and must run nothing else
    paths = {item.path for item in items} if rescoring else _asked_paths(config, items)
    config.stash[UNASKED] = [
        item
        for item in filter(holds_conversation, items)
        if not any(map(item.path.is_relative_to, paths)) and not _is_asked_by_tag(item)
    ]
    left_out = set(config.stash[UNASKED])
    if rescoring:
        left_out.update(item for item in items if not holds_conversation(item))
    if not os.environ.get(REAL_AGENTS_VARIABLE):
        left_out.update(item for item in items if item.get_closest_marker(REAL_AGENTS))
    if left_out:
        config.hook.pytest_deselected(items=[item for item in items if item in left_out])
        items[:] = [item for item in items if item not in left_out]


def pytest_report_collectionfinish(config: pytest.Config) -> Sequence[str]:
    if count := sum(_tags_select(config, _tags(item)) for item in config.stash.get(UNASKED, [])):
        how = f"name their file or their own folder, or use -m {MARKER}"
        return [f"conversation scenarios left out, since they use real logins: {count}; {how}"]
    return []


def _asked_paths(config: pytest.Config, items: Collection[pytest.Item]) -> list[Path]:
    """Files on the command line, and folders there that hold nothing but conversations."""
    if config.args_source != pytest.Config.ArgsSource.ARGS:
        return []
    folder = config.invocation_params.dir
    paths = [Path(os.path.abspath(folder / word.partition("::")[0])) for word in config.args]
    others = {item.path for item in items if not holds_conversation(item)}
    return [
        path
        for path in paths
        if path.is_file() or not any(other.is_relative_to(path) for other in others)
    ]


def _is_asked_by_tag(item: pytest.Item) -> bool:
    """`-m jira` asks for it. `-m "not slow"` would take an untagged one too, and so does not."""
    return _tags_select(item.config, _tags(item)) and not _tags_select(item.config, ())


def _tags(item: pytest.Item) -> set[str]:
    return {mark.name for mark in item.iter_markers()}


def _tags_select(config: pytest.Config, tags: Collection[str]) -> bool:
    """Whether `-m`, if there is one, would keep a scenario with these tags."""
    if not (text := config.getoption("markexpr")):
        return True
    try:
        return Expression.compile(text).evaluate(lambda name, /, **_: name in tags)
    except SyntaxError:  # pytest is about to say so
        return False
