"""Failures that a person can act on. The command line prints them without a traceback."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path


class CrewError(Exception):
    """The message says what is wrong and what to do about it."""

    exit_code = 1
    # The repo that is at fault, if one is known to be.
    repo: str | None = None


class RepoNotCloned(CrewError):
    exit_code = 2

    def __init__(self, repos: Sequence[str], base: Path) -> None:
        super().__init__(
            f"repo not found: {', '.join(repos)} is not cloned under {base}. "
            "Clone it there, or correct the name."
        )


class NoTaskContext(CrewError):
    exit_code = 3

    def __init__(self) -> None:
        super().__init__(
            "no task context: run this inside a task's workspace, or name the task with --task ID."
        )


@contextmanager
def blaming(repo: str) -> Iterator[None]:
    try:
        yield
    except CrewError as error:
        error.repo = repo
        raise


def did_you_mean(word: str, known: Iterable[str], shown: Mapping[str, str] | None = None) -> str:
    """A sentence naming the nearest of `known`, with a leading space; empty if none is near."""
    from difflib import get_close_matches

    spellings = {name.casefold(): shown[name] if shown else name for name in known}
    near = get_close_matches(word.casefold(), spellings)
    return f" Did you mean {' or '.join(spellings[name] for name in near)}?" if near else ""


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
