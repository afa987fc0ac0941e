"""Whether a commit of the default branch has some work, lacks it, or conflicts with it.

A commit *has* the work if merging the work into it changes nothing. That holds after a merge, a
squash and a rebase alike, and not after a part was picked. Later commits may rewrite the same
lines, so the work is merged if some commit had it, and none since has undone any of it.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import msgspec

from groundcrew import git
from groundcrew.workspace.standing.bench import Bench, GitTooOld, Merge, Pair
from groundcrew.workspace.standing.model import Relation

# How far back a merge is looked for, in commits that change the work's files.
MAX_TRIALS = 200

_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,64})")

# A commit, and where the default branch was when it was delivered.
Work = tuple[str, str | None]


class _Step(msgspec.Struct, frozen=True):
    """A commit that the default branch has been at, and the files that it changed."""

    commit: str
    files: set[str]


class _Case(msgspec.Struct):
    commit: str
    base: str
    # Whether the target is known to have had it, as it has had its ancestors.
    has_arrived: bool
    # What is merged on trial. Git would take an ancestor for merged without looking.
    trial: str
    behind: int = 0
    # Those that may have it, oldest first. The last is the target.
    candidates: list[str] = []


def relate(bench: Bench, works: Sequence[Work], target: str) -> dict[Work, Relation]:
    """Never raises GitError. Work that cannot be judged spoils nothing for the rest."""
    try:
        return _Comparison(bench, target).of(works)
    except git.GitError as error:
        if len(works) == 1:
            return {works[0]: Relation("unknown", unknown=git.readable(str(error)))}
        half = len(works) // 2
        return relate(bench, works[:half], target) | relate(bench, works[half:], target)


class _Comparison:
    def __init__(self, bench: Bench, target: str) -> None:
        self._bench = bench
        self._target = target
        self._histories: dict[str, tuple[int, list[_Step]]] = {}
        self._changes: dict[Pair, set[str]] = {}
        self._merges: dict[Pair, Merge] = {}
        self._trees: dict[str, str | None] = {}

    def of(self, works: Sequence[Work]) -> dict[Work, Relation]:
        unmerged = self._bench.parents(*(commit for commit, _ in works), f"^{self._target}")
        begun = {work: self._begin(*work, unmerged) for work in works}
        judged = self._judge_all(begun)
        # A part that was merged earlier no longer counts as the branch's, and may have been undone.
        whole: dict[Work, _Case] = {}
        for work, part in begun.items():
            is_taken = judged[work].state == "merged" and work[0] in unmerged
            if is_taken and work[1] and isinstance(part, _Case):
                case = self._from_its_start(*work)
                if isinstance(case, _Case) and case.base != part.base:
                    whole[work] = case
        for work, relation in judged.items():
            # With no record of where it began, only its last commit has been judged.
            is_partly_judged = work[1] is None and work[0] not in unmerged
            if relation.state == "merged" and is_partly_judged and self._is_in_doubt(work[0]):
                why = "a commit that may be part of it has been reverted"
                judged[work] = Relation("unknown", unknown=why)
        return judged | self._judge_all(whole) | self._with_unions(judged)

    def _is_in_doubt(self, commit: str) -> bool:
        """Whether a commit before it has been reverted since."""
        named = self._reverted_since(commit)
        return any((self._bench.merge_base(it, commit) or "").startswith(it) for it in named)

    def _reverted_since(self, commit: str) -> tuple[str, ...]:
        messages = self._bench.git.run("log", "--format=%B", self._target, f"^{commit}", "--")
        return tuple(_REVERTS.findall(messages))

    def _judge_all(self, begun: Mapping[Work, _Case | Relation]) -> dict[Work, Relation]:
        cases = [case for case in begun.values() if isinstance(case, _Case)]
        changes = self._bench.changes([(case.commit, case.base) for case in cases])
        for case in cases:
            self._choose_candidates(case, changes[case.commit, case.base])
        pairs = [(commit, case.trial) for case in cases for commit in case.candidates]
        self._merges = {}
        with suppress(GitTooOld):  # what needs no merge can still be told
            self._merges = self._bench.merges(pairs)
        tried = list({commit for commit, _ in pairs})
        trees = self._bench.git.resolve(*(f"{it}^{{tree}}" for it in tried)) if tried else []
        self._trees = dict(zip(tried, trees, strict=True))
        return {w: self._judge(it) if isinstance(it, _Case) else it for w, it in begun.items()}

    def _begin(
        self, commit: str, since: str | None, unmerged: dict[str, list[str]]
    ) -> _Case | Relation:
        bench = self._bench
        if commit in unmerged:
            forks = _forks(commit, unmerged)
            base = forks.pop() if len(forks) == 1 else bench.merge_base(commit, self._target)
            if base is None:
                return Relation("unknown", unknown="the clone has no commit that is in both")
            return _Case(commit, base, has_arrived=False, trial=commit)
        return self._from_its_start(commit, since)

    def _from_its_start(self, commit: str, since: str | None) -> _Case | Relation:
        """For work that has arrived, so that git no longer knows where it began."""
        bench = self._bench
        base = (since and bench.merge_base(commit, since)) or bench.git.resolve(f"{commit}^")[0]
        if base is None or base == commit:
            return Relation("empty" if base else "merged")
        return _Case(commit, base, has_arrived=True, trial=bench.squashed(commit, base))

    def _choose_candidates(self, case: _Case, files: set[str]) -> None:
        if case.base not in self._histories:
            self._histories[case.base] = self._history(case.base)
        case.behind, steps = self._histories[case.base]
        if not (files and steps):
            return
        untouched, found = set(files), []
        for step in steps[:-1]:
            if not files.isdisjoint(step.files):
                untouched -= step.files
                if not untouched:
                    found.append(step.commit)
        case.candidates = [*found[-MAX_TRIALS:], self._target]

    def _history(self, base: str) -> tuple[int, list[_Step]]:
        """How many commits the target has gained, and its steps from there, oldest first."""
        if base == self._target:
            return 0, []
        parents = self._bench.parents(self._target, f"^{base}")
        commit, pairs = self._target, []
        while parents.get(commit):
            pairs.append((commit, commit := parents[commit][0]))
        self._changes |= self._bench.changes([it for it in pairs if it not in self._changes])
        return len(parents), [_Step(pair[0], self._changes[pair]) for pair in reversed(pairs)]

    def _judge(self, case: _Case) -> Relation:
        if not case.candidates:
            return Relation("merged") if case.has_arrived else Relation("open", case.behind)
        if not self._merges:
            return self._without_merging(case)
        having = [commit for commit in case.candidates if self._has(commit, case)]
        if self._target in having:
            return Relation("merged")
        if having or case.has_arrived:
            return Relation("reverted" if self._was_undone(case, having) else "merged")
        return _unmerged(self._merges[self._target, case.trial], case.behind)

    def _without_merging(self, case: _Case) -> Relation:
        if case.has_arrived and case.commit == self._target:
            return Relation("merged")
        return Relation("unknown", case.behind, unknown="telling that needs git 2.39 or later")

    def _has(self, commit: str, case: _Case) -> bool:
        merge = self._merges[commit, case.trial]
        return not merge.conflicts and merge.tree == self._trees[commit]

    def _was_undone(self, case: _Case, having: list[str]) -> bool:
        last = having[-1] if having else case.commit
        later = case.candidates[case.candidates.index(last) + 1 :] if having else [self._target]
        if any(self._lacks_some(commit, case, last) for commit in later):
            return True
        merge = self._merges[self._target, case.trial]
        if any(self._regains_lines(case, merge, path) for path in merge.conflicts):
            return True
        # A revert that met a conflict leaves lines that are neither old nor new.
        named = self._reverted_since(last)
        return bool(named) and any(it.startswith(named) for it in self._carriers(case, having))

    def _lacks_some(self, commit: str, case: _Case, last_with_it: str) -> bool:
        """Lines that were rewritten conflict with the work. Those that were put back do not."""
        merge = self._merges[commit, case.trial]
        regained = set(self._bench.differing(commit, merge.tree, "--name-only"))
        if regained := regained.difference(merge.conflicts):
            options = ("--name-status", "--find-renames", "--diff-filter=R")
            regained.difference_update(self._bench.differing(last_with_it, commit, *options)[1::3])
        return bool(regained)

    def _regains_lines(self, case: _Case, merge: Merge, path: str) -> bool:
        """Whether the merge changes that file of the target's outside its conflicts too."""
        conflict = rf"(?ms)^<{{7}} {self._target}.*?^>{{7}} {case.trial}[^\n]*\n"
        settled = re.split(conflict.encode(), self._bench.file(merge.tree, path))
        as_it_is = self._bench.file(self._target, path)
        return len(settled) > 1 and bool(as_it_is) and any(it not in as_it_is for it in settled)

    def _carriers(self, case: _Case, having: list[str]) -> Iterable[str]:
        """The commits that brought the work in."""
        own = set(self._bench.marks(case.commit, f"^{case.base}").values())
        gained = self._bench.marks(self._target, f"^{case.base}")
        return [*having[:1], *(commit for commit, mark in gained.items() if mark in own)]

    def _with_unions(self, judged: dict[Work, Relation]) -> dict[Work, Relation]:
        """Conflicts, as the repo's attributes leave them. A union hides what a commit has."""
        clashing = [work for work, relation in judged.items() if relation.conflicts]
        if not clashing:
            return {}
        with self._bench.attributes_of(self._target) as has_unions:
            if not has_unions:
                return {}
            merges = self._bench.merges([(self._target, commit) for commit, _ in clashing])
        return {it: _unmerged(merges[self._target, it[0]], judged[it].behind) for it in clashing}


def _unmerged(merge: Merge, behind: int) -> Relation:
    conflicts = [git.readable(path) for path in merge.conflicts]
    return Relation("conflict" if conflicts else "open", behind, conflicts)


def _forks(commit: str, unmerged: dict[str, list[str]]) -> set[str]:
    """The commits of the target on which it builds."""
    seen, ahead = {commit}, [commit]
    while ahead:
        parents = set(unmerged.get(ahead.pop(), ())) - seen
        seen |= parents
        ahead += parents
    return {it for it in seen if it not in unmerged}
