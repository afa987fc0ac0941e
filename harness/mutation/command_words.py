"""How a command and its options are spelt, found by asking `operations`, which alone knows."""

import inspect
from collections.abc import Mapping, Sequence
from itertools import takewhile

from .. import operations
from ..contract import Json

ANY = "any:value"


def command_words(name: str, drop: Sequence[str], add: Mapping[str, bool | str]) -> Json:
    """`words` begin the command; `drop` maps options to their length in words; `add` follows."""
    known = {
        function_name.replace("_", "-"): function
        for function_name, function in inspect.getmembers(operations, inspect.isfunction)
        if function.__module__ == operations.__name__ and not function_name.startswith("_")
    }
    if name not in known:
        raise ValueError(f"`during` has no command {name!r}; there are {', '.join(known)}")
    operation = known[name]
    parameters = inspect.signature(operation).parameters.values()
    operands = [ANY for each in parameters if each.default is each.empty]
    options = {p.name.replace("_", "-"): p for p in parameters if p.kind is p.KEYWORD_ONLY}
    plain = operation(*operands)

    def spelt(option: str, value: bool | str | None = None) -> list[str]:
        if option not in options:
            choices = ", ".join(options) or "none"
            raise ValueError(f"{name} has no option {option!r}; it has {choices}")
        if value is None:
            value = True if options[option].default is False else ANY
        return list(operation(*operands, **{options[option].name: value})[len(plain) :])

    return {
        "words": list(takewhile(lambda word: word != ANY, plain)),
        "drop": {words[0]: len(words) for words in map(spelt, drop)},
        "add": [word for option, value in add.items() for word in spelt(option, value)],
    }
