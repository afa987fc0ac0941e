"""Checks and turns of a conversation. A check can be given a label, unseen by its function."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import pytest_bdd

from ._sentence import DocKind, Sentence

if TYPE_CHECKING:
    from harness.conversation.checks import Check
    from harness.conversation.script import Script

LABEL = '["{label}": ]'
LAST = "{last_turn? in the last turn}"

Judge = TypeVar("Judge", bound=Callable[..., bool | None])
Speaker = TypeVar("Speaker", bound=Callable[..., str])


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
            conversation.expect(conversation.users_own(function, given), label, last_turn)

        _seen, *own = inspect.signature(function).parameters
        colon = ":" if pattern.endswith(":") else ""
        wording = LABEL + pattern.removesuffix(":") + LAST + colon
        _define(step, function, own, Sentence(wording, "Then", example or _if_fixed(pattern), doc))
        return function

    return register


def turn(
    pattern: str, *, example: str = "", doc: DocKind | None = None
) -> Callable[[Speaker], Speaker]:
    """Make a step of `function(seen: Seen, ...)`, which returns what to say next.

    @turn("I pick the first option")
    def first_option(seen: Seen) -> str:
        return seen.answer.splitlines()[1]
    """

    def register(function: Speaker) -> Speaker:
        def step(conversation: Script, **given: Any) -> None:
            conversation.say_what_comes_of(conversation.users_words(function, given))

        _seen, *own = inspect.signature(function).parameters
        _define(step, function, own, Sentence(pattern, "When", example, doc))
        return function

    return register


def built_in(
    pattern: str, *, example: str = "", doc: DocKind | None = None
) -> Callable[[Callable[..., Check]], None]:
    """Make a step of a function that gives a `Check`. Its pattern may have `LAST` in it."""

    def register(function: Callable[..., Check]) -> None:
        def step(conversation: Script, label: str | None, **given: Any) -> None:
            last_turn = given.pop("last_turn", False)
            conversation.expect(function(**given), label, last_turn)

        own = list(inspect.signature(function).parameters)
        sentence = Sentence(LABEL + pattern, "Then", example or _if_fixed(pattern), doc)
        _define(step, function, own, sentence)

    return register


def _if_fixed(pattern: str) -> str:
    return Sentence(pattern, "Then").example or ""


def _define(
    step: Callable[..., None], function: Callable[..., object], own: list[str], sentence: Sentence
) -> None:
    # pytest-bdd passes a step only those arguments that its signature names.
    names = ["conversation", *own]
    if LABEL in sentence.name:
        names.append("label")
    if LAST in sentence.name:
        names.append("last_turn")
    functools.update_wrapper(step, function)
    vars(step)["__signature__"] = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    )
    pytest_bdd.step(sentence, stacklevel=3)(step)
