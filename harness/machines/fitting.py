"""Whether some shards are all of one run, and the whole of it. It reads no file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..report.results import Results, Shard

#: Without a build ID, a longer pause between two shards is taken to part two runs.
LONGEST_PAUSE = 3600
NAME_THE_BUILD = "if they do belong together, give each shard the same --build-id"


class Part(NamedTuple):
    folder: Path
    run: Results
    shard: Shard

    def __str__(self) -> str:
        return f"{self.folder} (shard {self.shard})"

    @property
    def ended(self) -> float:
        return self.run.started + self.run.seconds


class Checkout(NamedTuple):
    """How the project stands where the shards are merged, as far as it is there."""

    commit: str
    changes: str
    programs: Mapping[str, str]


def fit(
    parts: Sequence[Part], build: str, here: Checkout | None = None
) -> tuple[list[Part], list[str]]:
    """Those to merge, in order, and all that is wrong. `build` is the merge's own."""
    problems = []
    asked = []
    for part in parts:
        if reason := _outdated(part.shard, build, here):
            problems.append(f"{part} is stale: {reason}.")
        else:
            asked.append(part)
    if not asked:
        return [], problems
    model = _most_usual(asked)
    by_number: dict[int, list[Part]] = {}
    for part in asked:
        if difference := _difference(part, model):
            problems.append(f"{part} does not belong with {model}: {difference}.")
        else:
            by_number.setdefault(part.shard.number, []).append(part)
    kept = []
    for _, copies in sorted(by_number.items()):
        if len(copies) > 1:
            folders = ", ".join(str(copy.folder) for copy in copies)
            problems.append(f"Shard {copies[0].shard} is given {len(copies)} times: {folders}.")
        kept.append(max(copies, key=lambda copy: (copy.run.failed, copy.run.started)))
    problems += [*_missing(kept, model), *_stale(kept), *_cut_short(kept)]
    return kept, problems or list(_miscounted(kept))


def _outdated(shard: Shard, build: str, here: Checkout | None) -> str | None:
    """Shards that agree with each other may all be left over from an earlier run."""
    if build and shard.build != build:
        made_by = f"build {shard.build}" if shard.build else "no named build"
        return f"it is of {made_by}, and this is build {build}"
    if shard.build or here is None:
        return None
    if here.commit and shard.commit:
        if shard.commit != here.commit:
            return f"it ran on commit {shard.commit[:10]}, and this checkout has {here.commit[:10]}"
        if shard.changes != here.changes:
            return f"it ran with other uncommitted changes than this checkout has; {NAME_THE_BUILD}"
    for name, digest in shard.programs.items():
        if here.programs.get(name, digest) != digest:
            return f"it tested another {name} than the one here; {NAME_THE_BUILD}"
    return None


def _most_usual(parts: Sequence[Part]) -> Part:
    """The one that most others fit, so that the odd one is blamed; or else the latest."""
    chosen = [part for part in parts if part.shard.split] or parts
    counts = Counter(map(_kind, chosen))
    return max(chosen, key=lambda part: (counts[_kind(part)], part.run.started))


def _kind(part: Part) -> tuple[object, ...]:
    shard, split = part.shard, part.shard.split
    origin = (shard.total, shard.build, shard.commit, shard.changes, shard.crewspec, shard.options)
    return (*origin, split and (split.selection, split.suite, split.durations))


def _difference(part: Part, model: Part) -> str | None:
    """The first cause, since each brings those after it along."""
    its, usual = part.shard, model.shard
    if its.total != usual.total:
        return f"the suite was split in {its.total} for it, and not in {usual.total}"
    if its.build != usual.build:
        return f"it is of build {its.build or '(none)'}, and not of {usual.build or '(none)'}"
    if its.commit and usual.commit and its.commit != usual.commit:
        return f"it ran on commit {its.commit[:10]}, and not on {usual.commit[:10]}"
    if its.crewspec != usual.crewspec:
        return "another version of crewspec ran it"
    if its.options != usual.options:
        return f"its options were `{its.options}`, and not `{usual.options}`"
    if its.split and usual.split:
        if its.split.selection != usual.split.selection:
            counts = f"{sum(its.split.sizes):,} against {sum(usual.split.sizes):,}"
            advice = "give every shard the same files, -m and -k"
            return f"it is a part of other tests ({counts}); {advice}"
        if its.split.suite != usual.split.suite:
            return "the text of its features, steps, tests, conftest.py or crewspec.yaml differs"
        if its.split.durations != usual.split.durations:
            harm = "so a test may have run twice or not at all"
            return f"it was split by other durations, {harm}; give every shard the same record"
    if not its.build and its.commit and usual.commit and its.changes != usual.changes:
        return f"its checkout had other uncommitted changes; {NAME_THE_BUILD}"
    return None


def _missing(kept: list[Part], model: Part) -> Iterator[str]:
    total, split = model.shard.total, model.shard.split
    for number in sorted(set(range(1, total + 1)) - {part.shard.number for part in kept}):
        size = (
            f", with {split.sizes[number - 1]:,} of the {sum(split.sizes):,} tests" if split else ""
        )
        yield f"Shard {number}/{total} is missing{size}."


def _stale(kept: list[Part]) -> Iterator[str]:
    """A build's shards may each make their own program, and one may be tried again next day."""
    latest_first = sorted((p for p in kept if not p.shard.build), key=lambda p: -p.ended)
    programs: dict[str, tuple[str, Part]] = {}
    first: Part | None = None
    for part in latest_first:
        if first and (pause := first.run.started - part.ended) > LONGEST_PAUSE:
            when = f"it ended {pause / 3600:,.1f} hours before {first} began"
            yield f"{part} is stale: {when}; {NAME_THE_BUILD}."
            continue
        first = min(first or part, part, key=lambda each: each.run.started)
        for name, digest in part.shard.programs.items():
            newer, other = programs.setdefault(name, (digest, part))
            if newer != digest:
                yield f"{part} is stale: it tested another {name} than {other}; {NAME_THE_BUILD}."


def _cut_short(kept: list[Part]) -> Iterator[str]:
    """What all shards say, such as a mistake in a feature, is said once."""
    said: dict[str, list[str]] = {}
    for part in kept:
        for problem in part.run.problems or _unexplained(part):
            said.setdefault(problem, []).append(str(part.shard))
    for problem, shards in said.items():
        yield f"Shard{'s' * (len(shards) > 1)} {', '.join(shards)}: {problem}"


def _unexplained(part: Part) -> list[str]:
    shard = part.shard
    if not shard.split:
        return ["It ended before it had chosen its tests."]
    if not any(shard.split.sizes):
        return ["No test was selected."]
    if unended := sum(test.seconds is None for test in shard.tests):
        return [f"{unended:,} of its {len(shard.tests):,} tests did not run to their end."]
    if shard.exit_code != 0 and not part.run.failed:
        return [f"It exited with {shard.exit_code} although no test failed; see its log."]
    return []


def _miscounted(kept: list[Part]) -> Iterator[str]:
    """The last word, whatever the digests say: each test ran in exactly one shard."""
    split = kept[0].shard.split
    places = set(range(sum(split.sizes) if split else 0))
    runs = Counter(test.place for part in kept for test in part.shard.tests)
    if never := len(places - runs.keys()):
        yield f"{never:,} of the {len(places):,} tests ran in no shard."
    twice = {t.name for part in kept for t in part.shard.tests if runs[t.place] > 1}
    if twice:
        yield f"These ran in more than one shard: {', '.join(sorted(twice))}."
