"""What an agent's push may do. Nothing here reads or writes."""

import re
import unicodedata
from collections.abc import Iterable

import msgspec

BRANCHES = "refs/heads/"

# By these, GitLab merges or lets a secret through, and Gitea or Forgejo makes a repo public.
_OPTIONS_REFUSED = re.compile(
    r"\s*((merge_request|mr)\.(auto_merge|merge_when)|repo\.|secret_push_protection\.)", re.I
)
_MISLEADING = re.compile(r"(head|refs)(/.*)?|.*(\.\.|//).*|[./].*")


class Update(msgspec.Struct, frozen=True):
    """The remote makes it only if `ref` is still at `old`. All zeros stand for no ref."""

    old: str
    new: str
    ref: str

    @property
    def deletes(self) -> bool:
        return not self.new.strip("0")

    @property
    def creates(self) -> bool:
        return not self.old.strip("0") and not self.deletes


class Rule:
    """`branch` is the task's. It and the others are whole refs, and `prefixes` are not."""

    def __init__(
        self,
        branch: str,
        *,
        prefixes: Iterable[str],
        defaults: Iterable[str],
        existing: Iterable[str],
        created: Iterable[str],
    ) -> None:
        self._branch, self._created = branch, set(created)
        self._prefixes = [_folded(f"{prefix}/") for prefix in prefixes]
        self._defaults, self._existing = set(map(_folded, defaults)), set(map(_folded, existing))

    def objection(self, update: Update) -> str | None:
        ref, name = update.ref, _folded(update.ref.removeprefix(BRANCHES))
        if not ref.startswith(BRANCHES):
            return "an agent may push only branches"
        if _folded(ref) in self._defaults:
            return "that is a default branch"
        if ref in self._created:
            return None
        if update.deletes:
            return "a task may delete only a branch that it created"
        if ref == self._branch:
            return None
        for prefix in self._prefixes:
            # Git cannot have both `crew` and `crew/task`.
            if f"{name}/".startswith(prefix) or prefix.startswith(f"{name}/"):
                return f"names under {prefix} are kept for each task's own branch"
        if not update.creates or _folded(ref) in self._existing:
            return "that branch exists, and this task did not create it"
        return "that name could pass for another ref" if _MISLEADING.fullmatch(name) else None


def objection_to_option(option: str) -> str | None:
    if _OPTIONS_REFUSED.match(option):
        return f"the push option {option.partition('=')[0].strip()} does more than push"
    return None


def _folded(name: str) -> str:
    """On some file systems, a new `Main` would take the place of `main`."""
    return unicodedata.normalize("NFC", name).casefold()
