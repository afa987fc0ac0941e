"""Which of the default packs a scenario needs, where its author has not chosen any."""

import re

from pytest_bdd.parser import ScenarioTemplate

from ..packs import Pack
from .calls import NAME, StepCall, calls_of
from .features import runs_of, tags_of
from .vocabulary import Vocabulary

#: Their steps work in any world. One of another pack, or in the author's Python, may not.
GENERAL = ("cli", "http")


def packs_needed(scenario: ScenarioTemplate, vocabulary: Vocabulary) -> dict[str, Pack]:
    tags = tags_of(scenario).union(*(rows.tags for rows in scenario.examples))

    def is_needed(pack: Pack) -> bool:
        if not pack.called or tags.intersection(pack.tags):
            return True
        calls = (call for steps in runs_of(scenario) for call in calls_of(steps, vocabulary))
        return any(_may_need(call, pack) for call in calls)

    return {name: pack for name, pack in vocabulary.packs.items() if is_needed(pack)}


def _may_need(call: StepCall, pack: Pack) -> bool:
    text = call.text.replace("\\n", "\n")
    return (
        call.definition.pack not in GENERAL
        or any(name[1] in pack.names for name in NAME.finditer(text))
        or bool(pack.called and re.search(pack.called, text))
    )
