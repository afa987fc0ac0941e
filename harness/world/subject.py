"""A text that a step can check: some output, a file, a screen. Any matcher works on any of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .host import Host
from .matchers import Matcher
from .polling import Mismatch


@dataclass
class Subject:
    host: Host
    #: Such as "the terminal". The latest command's output needs none.
    name: str
    #: None while there is no such text. No check passes on that, not even one of absence.
    read: Callable[[], str | None]
    #: Whether the text can no longer change, so that there is no point in waiting.
    is_final: Callable[[], bool] = lambda: False

    def has(self, matcher: Matcher, phrases: Sequence[str]) -> None:
        self._check(matcher, [self.host.expand(phrase) for phrase in phrases], wanted=True)

    def lacks(self, matcher: Matcher, phrases: Sequence[str], *, wait: bool = False) -> None:
        """Looks once, as soon as there is a text; with `wait`, until the phrases have gone."""
        filled = [self.host.expand(phrase) for phrase in phrases]
        for phrase in filled:
            self.host.refuse_unknown_names(phrase)
        self._check(matcher, filled, wanted=False, wait=wait)

    def _check(self, matcher: Matcher, phrases: list[str], wanted: bool, wait: bool = True) -> None:
        if any(map(matcher.is_empty, phrases)):
            raise Mismatch("words to look for, since an empty text is part of everything", phrases)

        def holds(text: str | None) -> bool:
            return text is not None and matcher.holds(text, phrases) == wanted

        def claim(text: str | None) -> str:
            named = matcher.deciding(text or "", phrases)
            where = f" in {self.name}" if self.name else ""
            return f"{'' if wanted else 'no '}{matcher.wording} {named}{where}"

        if self.is_final():
            text = self.read()
        else:
            enough = holds if wait else lambda text: text is not None
            text = self.host.expect.eventually(claim, self.read, enough)
        self.host.expect.now(claim(text), text, holds(text))
