"""Under the scoreboard: how each conversation's rate stands against its last one."""

import contextlib
from collections.abc import Iterator, Mapping

import msgspec
import pytest

from ..conversation.changes import TOO_FEW, Change, Counts, changes
from ..conversation.reporting import harmless
from ..conversation.transcript import ConversationResult
from ..masking import SECRETS
from ..world.files import Json

CACHE_KEY = "crewspec/rates"
COLOURS = {"better": "green", "worse": "red", TOO_FEW: "red", "": "yellow"}


def write_trends(out: pytest.TerminalReporter, played: Mapping[tuple[str, str], Json]) -> None:
    """`played` is by feature and label. Each takes the place of its last one with that agent."""
    cache = getattr(out.config, "cache", None)
    if cache is None:
        return
    last: dict[str, Counts] = {}
    with contextlib.suppress(msgspec.ValidationError):
        last = msgspec.convert(cache.get(CACHE_KEY, {}), dict[str, Counts])
    known = []
    for (feature, label), data in sorted(played.items()):
        result = msgspec.convert(out.config.stash[SECRETS].masked(data), ConversationResult)
        if result.incomplete or result.rescored_from:
            continue
        key, now = f"{result.agent}: {feature}: {label}", Counts.of(result)
        if key in last:
            known.append((label, key, last[key], now))
        last[key] = now
    found = changes([(then, now) for _, _, then, now in known])
    for (label, key, then, now), change in zip(known, found, strict=True):
        if change.verdict == TOO_FEW:  # the longer run that it calls for needs the same baseline
            last[key] = then
        if change.verdict or then.passed != now.passed:
            text = harmless("\n".join(_lines(label, change)))
            out.write_line(text, **{COLOURS[change.verdict]: True})
    cache.set(CACHE_KEY, msgspec.to_builtins(last))


def _lines(label: str, change: Change) -> Iterator[str]:
    verdict = change.verdict or "may be chance"
    yield f"{verdict}: {label}: was {change.runs.before}, now {change.runs.after}"
    for name, shift in change.checks.items():
        if shift.direction:
            yield f"  {shift.direction}: {name}: was {shift.before}, now {shift.after}"
