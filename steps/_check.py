"""`check`: the way to add a check on conversations, in Python."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import pytest_bdd

from ._sentence import DocKind, Sentence

if TYPE_CHECKING:
    from harness.conversation.script import Script

LABEL = '["{label}": ]'
LAST = "{last_turn? in the last turn}"

Judge = TypeVar("Judge", bound=Callable[..., bool | None])


def check(
    pattern: str, *, example: str = "", doc: DocKind | None = None
) -> Callable[[Judge], Judge]:
    """Make a step of `function(seen: Seen, ...)`, which fails by `assert` or by returning False.

        @check("the answer has at most {limit:d} words")
        def is_brief(seen: Seen, limit: int) -> None:
            assert len(seen.answer.split()) <= limit

    Like a built-in check, it can be given a label, and be limited to the last turn.
    """

    def register(function: Judge) -> Judge:
        def step(conversation: Script, label: str | None, last_turn: bool, **given: Any) -> None:
            conversation.expect(conversation.checks.users_own(function, given), label, last_turn)

        # pytest-bdd passes a step only those arguments that its signature names.
        _seen, *own = inspect.signature(function).parameters
        names = ["conversation", "label", "last_turn", *own]
        functools.update_wrapper(step, function)
        vars(step)["__signature__"] = inspect.Signature(
            [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
        )
        colon = ":" if pattern.endswith(":") else ""
        wording = LABEL + pattern.removesuffix(":") + LAST + colon
        pytest_bdd.step(Sentence(wording, "Then", example, doc), stacklevel=2)(step)
        return function

    return register
