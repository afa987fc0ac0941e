"""An author's own tags are free, but a misspelling of ours would silently change the run."""

from collections.abc import Iterator

from ..features import FeatureSource
from ..spelling import slip_for
from ..vocabulary import Vocabulary
from .problem import Advice, LineProblem

ENDINGS = ("ed", "es", "ue")


def check_tags(source: FeatureSource, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    ours = [tag for pack in vocabulary.packs.values() for tag in pack.tags]
    for line, tag in source.tags:
        name = tag.partition(":")[0]
        if meant := slip_for(name, ours):
            yield line, f"unknown tag @{tag}; did you mean @{meant}? If not, give it another name"
        elif name.endswith(ENDINGS) and name[:-2] in ours:
            yield (
                line,
                Advice(f"@{tag} is a tag of your own, and does not do what @{name[:-2]} does"),
            )
