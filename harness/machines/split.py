"""Dealing tests out to shards. Names and durations alone decide it, so all machines agree."""

import heapq
from collections.abc import Mapping, Sequence

#: In milliseconds, for a test of a suite that has no record at all.
UNRECORDED = 1000


def weights_of(names: Sequence[str], recorded: Mapping[str, float]) -> list[int]:
    """In whole milliseconds, which add up alike anywhere. A new test counts as an average one."""
    known = {name: max(1, round(recorded[name] * 1000)) for name in names if name in recorded}
    average = sum(known.values()) // len(known) if known else UNRECORDED
    return [known.get(name, average) for name in names]


def deal(weights: Sequence[int], groups: Sequence[str | None], total: int) -> list[int]:
    """The shard of each test, from 1: the longest first, each to the shard that has least.

    Tests of one group stay together.
    """
    bundles: dict[str | int, list[int]] = {}
    for place, group in enumerate(groups):
        bundles.setdefault(place if group is None else group, []).append(place)
    weighed = [(sum(weights[place] for place in places), places) for places in bundles.values()]
    loads = [(0, number + 1) for number in range(total)]
    shards = [0] * len(weights)
    for weight, places in sorted(weighed, key=lambda bundle: -bundle[0]):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + weight, number))
        for place in places:
            shards[place] = number
    return shards
