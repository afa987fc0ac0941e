"""A text that a step can check: some output, a file, a screen. Any matcher works on any of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .host import Host
from .matchers import Matcher, composed
from .polling import Mismatch
from .showing import excerpt
from .wildcards import Expected


@dataclass
class Subject:
    host: Host
    #: Such as "the terminal". The latest command's output needs none.
    name: str
    #: None while there is no such text. No check passes on that, not even one of absence.
    read: Callable[[], str | None]
    #: Whether the text can no longer change, so that there is no point in waiting.
    is_final: Callable[[], bool] = lambda: False
    #: Whether what it has may go again, as in a file. A check of absence then waits for that.
    can_lose: bool = False
    #: What there is, while there is no such text.
    instead: Callable[[], str] = lambda: ""
    #: The part of it that is read as JSON or YAML, if that is not all of it.
    data: "Subject | None" = None

    def __str__(self) -> str:
        return self.name or "the output"

    def has(self, matcher: Matcher, phrases: Sequence[str]) -> None:
        self._match(matcher, [matcher.filled(each, self.host.expand) for each in phrases], True)

    def lacks(self, matcher: Matcher, phrases: Sequence[str], *, wait: bool = False) -> None:
        """Looks once, as soon as there is a text; with `wait`, until the phrases have gone."""
        for phrase in phrases:
            self.host.refuse_unknown_names(self.host.expand(phrase))
        filled = [matcher.filled(phrase, self.host.expand) for phrase in phrases]
        self._match(matcher, filled, False, wait or self.can_lose)

    def equals(self, written: str, source: str = "as written") -> None:
        """All of it, but for wildcards."""
        expected = self.expected(written)

        def differences(text: str) -> str:
            from .diffs import diff  # only failures need it

            return diff(expected, text)

        self.check(
            f"{self} to be {source if written else 'empty'}", expected.fits, show=differences
        )

    def differs_from(self, written: str) -> None:
        self.host.refuse_unknown_names(self.host.expand(written))
        expected = self.expected(composed(written))
        claim = f"{self} not to be {repr(written) if written else 'empty'}"
        self.check(claim, lambda text: not expected.fits(composed(text)))

    def expected(self, written: str) -> Expected:
        expected = Expected(written, self.host.expand)
        if expected.fits_anything:
            raise Mismatch(r'more than "...", which is any text; three dots are "\..."', written)
        return expected

    def text(self) -> str:
        """As soon as there is one."""
        return self.check(f"{self} to be there", lambda text: True)

    def check(
        self,
        claim: str | Callable[[str], str],
        holds: Callable[[str], bool],
        *,
        wait: bool = True,
        show: Callable[[str], str] = excerpt,
    ) -> str:
        """Give the text once it `holds`. Without `wait`, the first that there is has to."""

        def claimed(text: str | None) -> str:
            return claim if isinstance(claim, str) else claim(text or "")

        def shown(text: str | None) -> str | None:
            if text is not None:
                return show(text)
            return f"nothing\n{excerpt(instead)}" if (instead := self.instead()) else None

        def is_enough(text: str | None) -> bool:
            return text is not None and (not wait or holds(text))

        if is_final := self.is_final():
            text = self.read()
        else:
            text = self.host.expect.eventually(claimed, self.read, is_enough, show=shown)
        if text is None or ((is_final or not wait) and not holds(text)):
            raise Mismatch(claimed(text), shown(text))
        return text

    def _match(self, matcher: Matcher, phrases: list[str], wanted: bool, wait: bool = True) -> None:
        if any(map(matcher.is_empty, phrases)):
            raise Mismatch("words to look for, since an empty text is part of everything", phrases)

        def claim(text: str) -> str:
            where = f" in {self.name}" if self.name else ""
            named = matcher.deciding(text, phrases)
            return f"{'' if wanted else 'no '}{matcher.wording} {named}{where}"

        self.check(claim, lambda text: matcher.holds(text, phrases) == wanted, wait=wait)
