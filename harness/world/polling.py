"""The one way to wait: look again and again until a deadline, and say what was last seen."""

import time
from collections.abc import Callable
from pprint import pformat
from typing import Any, TypeVar

T = TypeVar("T")

FIRST_PAUSE = 0.004
LONGEST_PAUSE = 0.04
# Asking whether anything still runs means going through the process table, which may miss a
# program in the middle of detaching itself: so it is done seldom, and "no" is confirmed.
ASK_AFTER = 0.02
ASK_AGAIN_AFTER = 0.25
CONFIRMATIONS = 2


class Mismatch(AssertionError):
    """What was expected against what was seen."""

    def __init__(self, expected: str, seen: object, note: str = "") -> None:
        shown = seen if isinstance(seen, str) and seen else pformat(seen, sort_dicts=False)
        lines = [_labelled("expected", expected), _labelled("seen", shown), note]
        super().__init__("\n".join(lines).rstrip())


def _labelled(label: str, text: str) -> str:
    return f"{label + ':':<10}" + text.rstrip().replace("\n", "\n" + " " * 10)


def projected(seen: Any, wanted: Any) -> Any:
    """`seen`, cut down to the keys that `wanted` speaks of. An absent key reads as `None`."""
    if isinstance(seen, dict) and isinstance(wanted, dict):
        return {key: projected(seen.get(key), value) for key, value in wanted.items()}
    if isinstance(seen, list) and isinstance(wanted, list):
        return [*map(projected, seen, wanted), *seen[len(wanted) :]]
    return seen


def differences(wanted: object, seen: object) -> str:
    if not (isinstance(wanted, dict | list) and isinstance(seen, dict | list)):
        return ""
    from deepdiff import DeepDiff  # slow to import, and only failures need it

    found = DeepDiff(wanted, seen, verbose_level=2, threshold_to_diff_deeper=0).pretty()
    return _labelled("differs", found) + "\n" if found else ""


class Expect:
    """Checks for steps. Each polls, but stops early once nothing runs that could change things."""

    def __init__(self, seconds: float, anything_running: Callable[[], bool] = lambda: True) -> None:
        self.seconds = seconds
        self._anything_running = anything_running

    def eventually(
        self,
        expected: str,
        observe: Callable[[], T],
        holds: Callable[[T], object] = bool,
        explain: Callable[[T], str] = lambda seen: "",
    ) -> T:
        """Return what `observe` gives as soon as it `holds`."""
        started = time.monotonic()
        pause, ask_at, found_idle = FIRST_PAUSE, started + ASK_AFTER, 0
        while not holds(seen := observe()):
            now, settled = time.monotonic(), found_idle >= CONFIRMATIONS
            if settled or now - started >= self.seconds:
                why = "; nothing is running that could change this" if settled else ""
                waited = _labelled("waited", f"{now - started:.1f} s{why}")
                raise Mismatch(expected, seen, explain(seen) + waited)
            if now >= ask_at:
                found_idle = 0 if self._anything_running() else found_idle + 1
                ask_at = now + (ASK_AFTER if found_idle else ASK_AGAIN_AFTER)
            time.sleep(pause)
            pause = min(pause * 1.3, LONGEST_PAUSE)
        return seen

    def present(self, expected: str, observe: Callable[[], T | None]) -> T:
        """Return what `observe` gives as soon as that is not `None`."""
        seen = self.eventually(expected, observe, lambda seen: seen is not None)
        assert seen is not None
        return seen

    def equal(self, what: str, observe: Callable[[], object], wanted: object) -> None:
        self.eventually(
            f"{what}: {pformat(wanted, sort_dicts=False)}",
            observe,
            lambda seen: seen == wanted,
            lambda seen: differences(wanted, seen),
        )

    def includes(
        self, what: str, observe: Callable[[], object], wanted: object, *, wait: bool = True
    ) -> None:
        """Mappings may have more keys than `wanted`; lists match item for item."""
        expect = self if wait else Expect(0)
        expect.equal(what, lambda: projected(observe(), wanted), wanted)

    def now(self, expected: str, seen: object, holds: object) -> None:
        """No polling: for what has finished, and for claims that something did not happen."""
        if not holds:
            raise Mismatch(expected, seen)
