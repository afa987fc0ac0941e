"""The one way to wait: look again and again until a deadline, and say what was last seen."""

import time
from collections.abc import Callable, Iterator
from pprint import pformat
from typing import Any, TypeVar

from ..gherkin.spelling import slip_for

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
        self._expected, self._note = expected, note
        self.saw_nothing = seen is None or seen is False or seen in ([], {})
        if seen is None or seen is False:
            seen = "nothing"
        shown = seen if isinstance(seen, str) and seen else _shown(seen)
        super().__init__(self._message(shown))

    def saw_instead(self, text: str) -> None:
        self.args = (self._message(f"nothing\n{text}"),)

    def _message(self, seen: str) -> str:
        lines = [labelled("expected", self._expected), labelled("seen", seen), self._note]
        return "\n".join(lines).rstrip()


class Misuse(Mismatch):
    """The step itself is at fault, so it says nothing of whether its claim holds."""


def _shown(value: object) -> str:
    """A command reads best as it is printed."""
    return str(value) if hasattr(value, "so_far") else pformat(value, sort_dicts=False)


def labelled(label: str, text: str) -> str:
    return f"{label + ':':<10}" + text.rstrip().replace("\n", "\n" + " " * 10)


def projected(seen: Any, wanted: Any) -> Any:
    """`seen`, cut down to the keys that `wanted` speaks of. An absent key reads as `None`."""
    if isinstance(seen, dict) and isinstance(wanted, dict):
        return {key: projected(seen.get(key), value) for key, value in wanted.items()}
    if isinstance(seen, list) and isinstance(wanted, list):
        return [*map(projected, seen, wanted), *seen[len(wanted) :]]
    return seen


def same(seen: Any, wanted: Any) -> bool:
    """As `==`, but `true` is not 1."""
    if isinstance(seen, dict) and isinstance(wanted, dict):
        return seen.keys() == wanted.keys() and all(same(seen[key], wanted[key]) for key in seen)
    if isinstance(seen, list) and isinstance(wanted, list):
        return len(seen) == len(wanted) and all(map(same, seen, wanted))
    return bool(seen == wanted) and isinstance(seen, bool) == isinstance(wanted, bool)


def absent_keys(seen: Any, wanted: Any) -> Iterator[tuple[str, list[str]]]:
    """Each key that `wanted` rules out and `seen` lacks, with those there that it is silent on."""
    if isinstance(seen, dict) and isinstance(wanted, dict):
        unnamed = [key for key in seen if key not in wanted and seen[key] is not None]
        for key, value in wanted.items():
            if value is None and key not in seen:
                yield str(key), unnamed
            yield from absent_keys(seen.get(key), value)
    elif isinstance(seen, list) and isinstance(wanted, list):
        for item, wanted_item in zip(seen, wanted, strict=False):
            yield from absent_keys(item, wanted_item)


def differences(wanted: object, seen: object) -> str:
    if not (isinstance(wanted, dict | list) and isinstance(seen, dict | list)):
        return ""
    from deepdiff import DeepDiff  # slow to import, and only failures need it

    any_list = [(list,)]  # a step's list of texts is a subclass
    found = DeepDiff(
        wanted, seen, verbose_level=2, threshold_to_diff_deeper=0, ignore_type_in_groups=any_list
    ).pretty()
    return labelled("differs", found) + "\n" if found else ""


class Expect:
    """Checks for steps. Each polls, but stops early once nothing runs that could change things."""

    def __init__(
        self,
        seconds: float,
        anything_running: Callable[[], bool] = lambda: True,
        is_meant: Callable[[str], bool] = lambda word: False,
    ) -> None:
        self._is_meant = is_meant
        self.seconds = seconds
        self._anything_running = anything_running

    def eventually(
        self,
        expected: str | Callable[[T], str],
        observe: Callable[[], T],
        holds: Callable[[T], object] = bool,
        explain: Callable[[T], str] = lambda seen: "",
        show: Callable[[T], object] = lambda seen: seen,
    ) -> T:
        """Return what `observe` gives as soon as it `holds`."""
        started = time.monotonic()
        pause, ask_at, found_idle = FIRST_PAUSE, started + ASK_AFTER, 0
        while not holds(seen := observe()):
            now, settled = time.monotonic(), found_idle >= CONFIRMATIONS
            if settled or now - started >= self.seconds:
                why = "; nothing is running that could change this" if settled else ""
                waited = labelled("waited", f"{now - started:.1f} s{why}")
                claim = expected if isinstance(expected, str) else expected(seen)
                raise Mismatch(claim, show(seen), explain(seen) + waited)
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
            lambda seen: same(seen, wanted),
            lambda seen: differences(wanted, seen),
        )

    def includes(
        self, what: str, observe: Callable[[], object], wanted: object, *, wait: bool = True
    ) -> None:
        """Mappings may have more keys than `wanted`; lists match item for item."""
        whole = None

        def cut_down() -> object:
            nonlocal whole
            whole = observe()
            return projected(whole, wanted)

        (self if wait else Expect(0)).equal(what, cut_down, wanted)
        # A misspelt key is always absent.
        for key, others in absent_keys(whole, wanted):
            if self._is_meant(key):
                continue
            self.now("a key without an unknown name in it", key, "${" not in key)
            if meant := slip_for(key, others):
                raise Mismatch(
                    f'{what} to lack "{key}", which looks like a misspelling',
                    f'it has "{meant}"; if you do mean "{key}", give the value of "{meant}" too',
                )

    def now(self, expected: str, seen: object, holds: object) -> None:
        """No polling: for what has finished, and for claims that something did not happen."""
        if not holds:
            raise Mismatch(expected, seen)
