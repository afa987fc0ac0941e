"""Under the scoreboard: how each conversation's rate stands against its last one."""

import contextlib
from collections.abc import Mapping

import msgspec
import pytest

from ..conversation.changes import Counts, changes
from ..conversation.reporting import harmless
from ..conversation.transcript import ConversationResult
from ..masking import SECRETS
from ..world.files import Json

CACHE_KEY = "crewspec/rates"
COLOURS = {"better": "green", "worse": "red", "": "yellow"}


class _Last(msgspec.Struct):
    passed: bool
    counts: Counts


def write_trends(out: pytest.TerminalReporter, played: Mapping[tuple[str, str], Json]) -> None:
    """`played` is by feature and label. Each takes the place of its last one with that agent."""
    cache = getattr(out.config, "cache", None)
    if cache is None:
        return
    last: dict[str, _Last] = {}
    with contextlib.suppress(msgspec.ValidationError):
        last = msgspec.convert(cache.get(CACHE_KEY, {}), dict[str, _Last])
    known = []
    for (feature, label), data in sorted(played.items()):
        result = msgspec.convert(out.config.stash[SECRETS].masked(data), ConversationResult)
        if not (result.incomplete or result.rescored_from):
            key, now = (
                f"{result.agent}: {feature}: {label}",
                _Last(result.passed, Counts.of(result)),
            )
            if key in last:
                known.append((label, last[key], now))
            last[key] = now
    cache.set(CACHE_KEY, msgspec.to_builtins(last))
    found = changes([(then.counts, now.counts) for _, then, now in known])
    for (label, then, now), change in zip(known, found, strict=True):
        if change.direction or then.passed != now.passed:
            verdict = change.direction or "may be chance"
            lines = [f"{verdict}: {label}: was {change.runs.before}, now {change.runs.after}"]
            lines += [
                f"  {shift.direction}: {name}: was {shift.before}, now {shift.after}"
                for name, shift in change.checks.items()
                if shift.direction
            ]
            out.write_line(harmless("\n".join(lines)), **{COLOURS[change.direction]: True})
