"""The standing of every delivery in one clone. It asks no remote, and writes nothing in the clone.

While no branch moves, it starts one process, however many deliveries there are.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.git import layout
from groundcrew.workspace import start_point
from groundcrew.workspace.standing import bench, memory
from groundcrew.workspace.standing.model import Delivered, Place, Pushed, Relation, Standing
from groundcrew.workspace.standing.relations import Work, relate

# Where the remote's default branch and the user's own disagree, the first of these is shown.
_PRECEDENCE = ("merged", "reverted", "conflict", "unknown", "open", "empty")

# A branch's tip, and what was delivered.
_Question = tuple[str | None, Delivered]


def standings(
    repo: str, common: Path, settings: GitSettings, deliveries: Sequence[Delivered]
) -> list[Standing]:
    """In the order of `deliveries`. What git cannot tell is `unknown`, and raises nothing."""
    try:
        with ExitStack() as stack:
            return _Look(repo, common, settings, stack).at(deliveries)
    except (git.GitError, OSError) as error:
        why = git.readable(str(error))
        return [Standing(repo=repo, state="unknown", unknown=why) for _ in deliveries]


def is_undone_in(common: Path, work: Work, target: str) -> bool:
    """Whether a commit, which need not be on any branch yet, has undone some of the work."""
    with bench.beside(common, target) as trials:
        return relate(trials, [work], target)[work].state == "reverted"


def gained_files(clone: Path, standing: Standing) -> set[str]:
    """Those that the default branch has changed since the task's branch left it."""
    common, tip, target = layout.common_folder(clone), standing.tip, standing.against_commit
    if common and tip and target and tip != target:
        options = ("-r", "-z", "--name-only", "--merge-base")
        with suppress(git.GitError):
            paths = git.in_clone(common, common).fields("diff-tree", *options, tip, target)
            return set(map(git.readable, paths))
    return set()


class _Look:
    def __init__(self, repo: str, common: Path, settings: GitSettings, stack: ExitStack) -> None:
        self._repo, self._common, self._settings, self._stack = repo, common, settings, stack
        self._clone = git.in_clone(common, common)
        self._memory = memory.Relations(common)
        self._opened: bench.Bench | None = None

    def at(self, deliveries: Sequence[Delivered]) -> list[Standing]:
        settings = self._settings
        refs = start_point.branches(self._clone, settings, (it.branch for it in deliveries))
        questions = [(refs.commits.get(f"refs/heads/{it.branch}"), it) for it in deliveries]
        targets = self._targets(refs)
        answers = {place: self._answers(questions, targets[place][1]) for place in targets}
        self._memory.save(live=[commit for _, commit in targets.values()])
        heard = memory.heard(self._common, settings.remote)
        has_remote = f"remote.{settings.remote}.url" in git.clone_config(self._common)
        seen_at = None
        if refs.default and "remote" in targets:
            commit = targets["remote"][1]
            seen_at = memory.fetched_at(self._common, settings.remote, refs.default, commit)
        found = []
        for tip, delivered in questions:
            standing = self._standing({p: it[tip, delivered] for p, it in answers.items()}, targets)
            standing.tip, standing.delivered = tip, delivered.commit
            tracked = refs.commits.get(start_point.tracking_ref(settings, delivered.branch))
            standing.pushed_commit = heard.commit_of(delivered.branch, tracked)
            standing.pushed = _pushed(standing) if has_remote else "no-remote"
            standing.remote_seen_at = seen_at
            found.append(standing)
        return found

    def _targets(self, refs: start_point.Branches) -> dict[Place, tuple[str, str]]:
        """The name and commit of each default branch. The user's counts only if it has more."""
        targets: dict[Place, tuple[str, str]] = {}
        if name := refs.default:
            remote = refs.commits.get(start_point.tracking_ref(self._settings, name))
            local = refs.commits.get(f"refs/heads/{name}")
            if remote:
                targets["remote"] = f"{self._settings.remote}/{name}", remote
            if local and local != remote and not (remote and self._contains(remote, local)):
                targets["local"] = name, local
        return targets

    def _contains(self, tip: str, commit: str) -> bool:
        key = f"contains {commit}"
        if (known := self._memory.get(tip, key)) is None:
            known = Relation("merged" if self._clone.contains(tip, commit) else "open")
            self._memory.put(tip, key, known)
        return known.state == "merged"

    def _standing(
        self, relations: Mapping[Place, Relation], targets: Mapping[Place, tuple[str, str]]
    ) -> Standing:
        if not relations:
            return Standing(repo=self._repo, state="unknown", unknown="it has no default branch")
        place = min(relations, key=lambda it: _rank(it, relations[it]))
        relation = relations[place]
        return Standing(
            repo=self._repo,
            state=relation.state,
            against=git.readable(targets[place][0]),
            place=place,
            against_commit=targets[place][1],
            behind=relation.behind,
            conflicts=relation.conflicts,
            unknown=relation.unknown,
        )

    def _answers(self, questions: Sequence[_Question], target: str) -> dict[_Question, Relation]:
        known = {it: self._memory.get(target, _key(*it)) for it in questions}
        new = [question for question, relation in known.items() if relation is None]
        works = {(commit, it.since) for tip, it in new for commit in (tip, it.commit) if commit}
        related = relate(self._bench(target), list(works), target) if works else {}
        for question in new:
            known[question] = relation = self._answer(*question, related, target)
            self._memory.put(target, _key(*question), relation)
        return {question: relation for question, relation in known.items() if relation}

    def _answer(
        self, tip: str | None, delivered: Delivered, related: Mapping[Work, Relation], target: str
    ) -> Relation:
        """Neither a commit that was added to the branch nor one that it lost may be left out."""
        now = related[tip, delivered.since] if tip else None
        if delivered.commit is None:
            # A branch that is part of the default one may never have had any work.
            may_be_part = now and now.state in ("merged", "reverted", "unknown")
            if tip and may_be_part and self._contains(target, tip):
                return Relation("empty")
            return now or Relation("unknown", unknown="its branch is gone")
        then = related[delivered.commit, delivered.since]
        if not (tip and now) or (then.state == "merged" and now.state == "empty"):
            return then
        if now.state not in ("merged", "empty") or then.state == "merged":
            return now
        may_be_redone = now.state == "merged" and then.state in ("open", "conflict")
        return now if may_be_redone and self._carries(tip, delivered.commit, target) else then

    def _carries(self, tip: str, delivered: str, target: str) -> bool:
        """Whether the branch still has each delivered commit, if only rebased or amended."""
        trials = self._bench(target)
        lost = trials.marks("--no-merges", delivered, f"^{tip}")
        return set(lost.values()) <= set(trials.marks(tip, f"^{delivered}").values())

    def _bench(self, target: str) -> bench.Bench:
        if self._opened is None:
            self._opened = self._stack.enter_context(bench.beside(self._common, target))
        return self._opened


def _rank(place: Place, relation: Relation) -> tuple[int, int, bool]:
    """Of equals, a merge counts for more on the remote, and the rest where the newer work is."""
    preferred = "remote" if relation.state == "merged" else "local"
    return _PRECEDENCE.index(relation.state), -relation.behind, place != preferred


def _key(tip: str | None, delivered: Delivered) -> str:
    return f"{tip} {delivered.commit} {delivered.since}"


def _pushed(standing: Standing) -> Pushed:
    if standing.pushed_commit is None:
        return "no"
    if standing.pushed_commit == (standing.delivered or standing.tip):
        return "delivered"
    return "tip" if standing.pushed_commit == standing.tip else "other"
