"""What a check says of a text. Unlike a `Subject`, it fills in no names and never waits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..world.diffs import diff
from ..world.polling import Mismatch
from ..world.showing import excerpt
from ..world.wildcards import Expected, escaped
from .text import matches

Tidy = Callable[[str], str]


@dataclass
class Claim:
    #: "contain", "be exactly" or "match".
    verb: str
    expected: str
    #: Done to a text before it is looked at.
    tidy: Tidy

    @classmethod
    def contains(cls, part: str, tidy: Tidy, *, exactly: bool = False) -> "Claim":
        return cls("be exactly" if exactly else "contain", tidy(part), tidy)

    @classmethod
    def matches(cls, pattern: str, tidy: Tidy) -> "Claim":
        return cls("match", pattern, tidy)

    def holds(self, text: str) -> bool:
        text = self.tidy(text)
        if self.verb == "match":
            return matches(text, self.expected)
        return self.expected in text if self.verb == "contain" else self.expected == text

    def check(self, subject: str, texts: Iterable[str], *, negated: bool) -> None:
        """It holds for one of the texts or, if negated, for none. Each is read only if need be."""
        seen = []
        for text in texts:
            if self.holds(text):
                if not negated:
                    return
                raise Mismatch(f"{subject} not to {self}", excerpt(self.tidy(text)))
            seen.append(text)
        if not negated:
            shown = "\n".join(self._shown(self.tidy(text)) for text in seen)
            raise Mismatch(f"{subject} to {self}", shown if seen else None)

    def __str__(self) -> str:
        text = self.expected
        return f"{self.verb}:\n{text}" if "\n" in text else f'{self.verb} "{text}"'

    def _shown(self, text: str) -> str:
        if self.verb != "be exactly" or not (self.expected and text):
            return excerpt(text)
        # Both end in a line break, so that a missing one is a difference too.
        literal = "".join(escaped(line, str) + "\n" for line in self.expected.split("\n"))
        return diff(Expected(literal), text + "\n")
