"""The vocabulary of scenarios: a folder for each pack, and in it a module for each theme.

    @then('"{task}" has {count:d} artifact[s]', example='"TASK-1" has 2 artifacts')
    def artifact_count(world: World, task: str, count: int) -> None: ...

These are pytest-bdd steps with a pattern language (see `_sentence`) and an example, which is the
step's text without its keyword, then its table or the text of its doc string on further lines.
A pattern of fixed words is its own example.
A step takes a `docstring` parameter with `doc=`, or a `datatable` with `columns=`. The first line
of the module's docstring is the theme's title, and a function's docstring explains its step.

The folder `harness` is installed as `crewspec`, so no one import serves both Python and mypy. Each
pack therefore names what it needs of the harness once, in its `__init__.py`.
"""

from collections.abc import Callable, Sequence
from typing import ParamSpec, TypeVar

import pytest_bdd

from ._check import check
from ._sentence import DocKind, Kind, Sentence

__all__ = ["check", "given", "rows", "then", "when"]

P = ParamSpec("P")
T = TypeVar("T")


class _Keyword:
    def __init__(self, kind: Kind) -> None:
        self._kind: Kind = kind

    def __call__(
        self,
        pattern: str,
        *,
        example: str = "",
        doc: DocKind | None = None,
        columns: Sequence[str] | None = None,
    ) -> Callable[[Callable[P, T]], Callable[P, T]]:
        # Any keyword matches, so that an action can set a scene and a check can wait for one.
        # Lint refuses the one harmful case: an action after Then, which would check nothing.
        return pytest_bdd.step(Sentence(pattern, self._kind, example or pattern, doc, columns))


given = _Keyword("Given")
when = _Keyword("When")
then = _Keyword("Then")


def rows(datatable: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """A table's rows by column name, without their empty cells."""
    header, *body = datatable
    return [{name: cell for name, cell in zip(header, row, strict=True) if cell} for row in body]
