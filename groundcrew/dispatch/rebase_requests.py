"""What an agent is told when crew could not rebase its work, or the result failed its check."""

from groundcrew.foundation.text import one_line, printable, some_of
from groundcrew.run.checks import Check
from groundcrew.run.stacking import Base

_FILES_NAMED = 50


def for_conflict(repo: str, files: list[str], onto: str, base: Base | None) -> str:
    named = some_of([one_line(path) for path in files], _FILES_NAMED)
    return (
        f"In {repo}, your branch cannot be rebased as it is. These files are in conflict: {named}. "
        f"Crew has changed nothing. {_rebase(repo, onto, base)}, settle the conflicts so that "
        "both sides' changes are kept, and deliver again."
    )


def for_submodules(repo: str, onto: str, base: Base | None) -> str:
    return (
        f"In {repo}, the work that your branch builds on has moved, and so have its submodules. "
        f"{_rebase(repo, onto, base)} and `git submodule update`, and deliver again."
    )


def for_check(check: Check, onto: str, base: Base | None) -> str:
    output = "\n".join(f"> {line}" for line in printable("\n".join(check.last_lines)).splitlines())
    return (
        f"Your work was not merged. Rebased onto the default branch, it fails its check: "
        f"{check.summary}. Crew has changed nothing. {_rebase(check.repo, onto, base)}, fix the "
        f"failure, and deliver again. The check printed:\n{output}"
    )


def _rebase(repo: str, onto: str, base: Base | None) -> str:
    """By commit, since the agent's own `origin` may not have the default branch's latest."""
    limits = f"--onto {onto} {base.commit}" if base and base.commit else onto
    return f"In {repo}, run `git rebase {limits}`"
