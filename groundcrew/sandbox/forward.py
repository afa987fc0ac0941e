"""Inside the sandbox, `crew` only passes its arguments to the supervisor."""

from groundcrew.sandbox.inside.ask import ask


def forward(argv: list[str]) -> int:
    return ask(["crew", *argv])
