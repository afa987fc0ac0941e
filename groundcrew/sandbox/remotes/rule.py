"""What an agent's push may do. Nothing here reads or writes."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import msgspec

BRANCHES = "refs/heads/"

# GitLab's, for skipping a pipeline and for opening or describing a merge request.
_HARMLESS_OPTION = re.compile(
    r"ci\.skip|(merge_request|mr)\.(create|target|title|description|draft|squash"
    r"|(un)?label|(un)?assign|milestone|remove_source_branch)"
)
# The user's own config may have one, which was not meant for work that nobody has read.
_MERGING_OPTION = re.compile(r"(merge_request|mr)\.(auto_merge|merge_when.*)|submit", re.I)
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
    """`branch` is the task's. It and the others are whole refs, and `prefixes` are not.

    `created` has the commit at which the task left each. A branch that is anywhere else may have
    been deleted and made again by somebody else.
    """

    def __init__(
        self,
        branch: str,
        *,
        prefixes: Iterable[str],
        defaults: Iterable[str],
        existing: Iterable[str],
        created: Mapping[str, str],
    ) -> None:
        self._branch, self._created = branch, created
        self._prefixes = [_folded(f"{prefix}/") for prefix in prefixes]
        self._defaults, self._existing = set(map(_folded, defaults)), set(map(_folded, existing))

    def objection(self, update: Update) -> str | None:
        ref, name = update.ref, _folded(update.ref.removeprefix(BRANCHES))
        if not ref.startswith(BRANCHES):
            return "an agent may push only branches"
        if _folded(ref) in self._defaults:
            return "that is a default branch"
        if self._created.get(ref) == update.old:
            return None
        if update.deletes:
            return "a task may delete only a branch that it created and nobody else has moved"
        if ref == self._branch:
            return None
        for prefix in self._prefixes:
            # Git cannot have both `crew` and `crew/task`.
            if f"{name}/".startswith(prefix) or prefix.startswith(f"{name}/"):
                return f"names under {prefix} are kept for each task's own branch"
        if not update.creates or _folded(ref) in self._existing:
            return "this task did not create that branch, or somebody else has moved it since"
        return "that name could pass for another ref" if _MISLEADING.fullmatch(name) else None


def objection_to_option(option: str, users_own: Collection[str]) -> str | None:
    """A server may do anything at an option's word: merge, deploy, or make the repo public."""
    name = option.partition("=")[0].strip()
    is_users = option in users_own and not is_merging(option)
    if is_users or _HARMLESS_OPTION.fullmatch(name):
        return None
    return f"the push option {name} may do more than push"


def is_merging(option: str) -> bool:
    return bool(_MERGING_OPTION.fullmatch(option.partition("=")[0].strip()))


def _folded(name: str) -> str:
    """On some file systems, a new `Main` would take the place of `main`."""
    return unicodedata.normalize("NFC", name).casefold()
