"""The vocabulary of scenarios: a folder for each pack, and in it a module for each theme.

    @then('"{task}" has {count:d} artifact[s]', example='"TASK-1" has 2 artifacts')
    def artifact_count(world: World, task: str, count: int) -> None: ...

These are pytest-bdd steps with a pattern language (see `_sentence`) and an example, which is the
step's text without its keyword, then its table or the text of its doc string on further lines.
A pattern of fixed words is its own example.
A step takes a `docstring` parameter with `doc=`, or a `datatable` with `columns=`. The first line
of the module's docstring is the theme's title, and a function's docstring explains its step.
`choices=` names the only values of a parameter or a column; in a pack, one also has the type that
`harness/packs.py` gives its name. `must_succeed=` tells lint that `it succeeds` would add nothing.

The folder `harness` is installed as `crewspec`, so no one import serves both Python and mypy. Each
pack therefore names what it needs of the harness once, in its `__init__.py`.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import ParamSpec, TypeVar

import pytest_bdd

from ._check import check, turn
from ._sentence import DocKind, Kind, MustSucceed, Sentence, Texts
from ._subjects import Text

__all__ = ["Text", "Texts", "check", "given", "rows", "then", "turn", "when"]

P = ParamSpec("P")
T = TypeVar("T")


class Keyword:
    def __init__(self, kind: Kind, language: type[Sentence] = Sentence) -> None:
        self._kind: Kind = kind
        self._language = language

    def __call__(
        self,
        pattern: str,
        *,
        example: str = "",
        doc: DocKind | None = None,
        columns: Sequence[str] | None = None,
        choices: Mapping[str, Sequence[str]] | None = None,
        must_succeed: MustSucceed = False,
    ) -> Callable[[Callable[P, T]], Callable[P, T]]:
        sentence = self._language(pattern, self._kind, example, doc, columns, choices, must_succeed)

        def define(function: Callable[P, T]) -> Callable[P, T]:
            # Any keyword matches, so that an action can set a scene and a check can wait for one.
            # Lint refuses the one harmful case: an action after Then, which would check nothing.
            register = pytest_bdd.step(sentence, stacklevel=2)
            register(_failing_on_false(function) if self._kind == "Then" else function)
            return function

        return define


def _failing_on_false(function: Callable[P, T]) -> Callable[P, T]:
    """pytest-bdd would pass a check that ends in `return seen == wanted`, whatever was seen."""
    runs_later = inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function)
    if runs_later:
        return function

    @functools.wraps(function)
    def judged(*args: P.args, **kwargs: P.kwargs) -> T:
        returned = function(*args, **kwargs)
        if returned is False:
            raise AssertionError(f"{function.__name__} returned False")
        return returned

    return judged


given = Keyword("Given")
when = Keyword("When")
then = Keyword("Then")


def rows(datatable: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """A table's rows by column name, without their empty cells."""
    header, *body = datatable
    return [{name: cell for name, cell in zip(header, row, strict=True) if cell} for row in body]
