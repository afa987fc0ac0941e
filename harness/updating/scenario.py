"""What one run of a scenario would have rewritten."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from pytest_bdd.parser import ScenarioTemplate, Step

from ..gherkin.calls import NAME
from ..gherkin.inner_steps import chain_of
from ..gherkin.places import short
from ..gherkin.spelling import word_edges
from ..masking import Secrets
from ..packs import PACKS
from ..world.expectations import CannotUpdate
from ..world.revising import revised
from ..world.subject import Subject
from ..world.wildcards import Expected, escaped, lines_of
from ..world.world import World
from .edits import Edit, digest_of
from .step_text import lines_in, rewritten

# A shorter value, such as a remembered "1", may well be in a text by chance.
SHORTEST_NAMED = 4


class ScenarioUpdater:
    def __init__(
        self, world: World, path: Path, template: ScenarioTemplate, secrets: Secrets
    ) -> None:
        self.edits: list[Edit] = []
        self._world, self._path, self._template = world, path, template
        self._secret_names = secrets.names

    def revised(self, subject: Subject, written: str, text: str) -> str:
        if "\ufffd" in text and "\ufffd" not in written:
            raise CannotUpdate("the text is not UTF-8; send it to a file, and check that")
        old = subject.expected(written)
        with_names, ending = self._namer(written), "\n" if text.endswith("\n") else ""

        def write(line: str) -> str:
            return with_names(escaped(line, old.fill))

        # The wildcards are given up only if, with what is left, they would check nothing.
        for kept in [[]] if old.is_plain else [old.lines, []]:
            lines = revised(kept, lines_of(text), write)
            new = Expected(with_names("\n".join(lines), across_lines=True) + ending, old.fill)
            if new.fits(text) and not new.fits_anything:
                self._refuse_secrets(new.written)
                return new.written
        raise CannotUpdate("a backslash in the text would hide the name that comes after it")

    def rewrite_step(self, old: str, new: str) -> None:
        step = self._own_step()
        saved = self._path.read_bytes()
        lines = lines_in(saved.decode(errors="surrogateescape"))
        in_doc_string = step.docstring is not None
        first, end, text = rewritten(lines, step.line_number, old, new, in_doc_string=in_doc_string)
        start, stop = (len(_encoded("".join(lines[:each]))) for each in (first, end))
        self._add(self._path, saved, start, stop, _encoded(text))

    def rewrite_file(self, path: Path, old: bytes | None, new: bytes) -> None:
        self._add(path, old, 0, len(old or b""), None if new == old else new)

    def _refuse_secrets(self, written: str) -> None:
        """Those that the world has inherited. One that a scenario sets is in its file already."""
        secrets = Secrets(self._secret_names)
        secrets.note(dict(os.environ.items() & self._world.env.items()))
        if secrets.masked(written) != written:
            raise CannotUpdate("the text has a secret of yours in it; write [..] in its place")

    def _own_step(self) -> Step:
        """The one that is running, if it belongs to this run alone."""
        call = self._world.story.calls[-1]
        is_shared = not all(inner.inherits_text for inner in chain_of(call.step))
        if call.definition.pack != "cli" or is_shared:
            raise CannotUpdate("the text is part of a shared step, which others may use too")
        if call.step.line_number < self._template.line_number:
            raise CannotUpdate("the step is in the Background, which all scenarios share")
        if self._template.examples:
            raise CannotUpdate(
                "the step is in an outline, whose rows share it; a golden file with a <column> "
                "in its name can be updated"
            )
        return call.step

    def _add(self, path: Path, old: bytes | None, start: int, end: int, new: bytes | None) -> None:
        step = self._world.story.calls[-1].step
        self.edits.append(
            Edit(
                path=str(path.resolve()),
                digest=digest_of(old),
                start=start,
                end=end,
                new=None if new is None else new.decode("latin-1"),
                step=f"{short(self._path)}:{step.line_number}",
            )
        )

    def _namer(self, written: str) -> Callable[..., str]:
        """Gives a text with names in place of the values that differ from run to run."""
        world = self._world
        known = [*world.names, *(name for pack in PACKS.values() for name in pack.names)]
        used = [name[0] for name in NAME.finditer(written)]
        names = {
            value: name
            for name in [*(f"${{{name}}}" for name in known), *used]
            if (value := world.expand(name)) != name and len(value) >= SHORTEST_NAMED
        }
        longest_first = sorted(names, key=len, reverse=True)

        def any_of(values: list[str]) -> re.Pattern[str]:
            wholes = [re.escape(value).join(word_edges(value)) for value in values]
            return re.compile("|".join(wholes) or "(?!)")

        within = any_of([value for value in longest_first if "\n" not in value])
        across = [value for value in longest_first if "\n" in value]

        def with_names(text: str, across_lines: bool = False) -> str:
            if not across_lines:
                return within.sub(lambda value: names[value[0]], text)
            for value in across:
                text = text.replace(with_names(value), names[value])
            return text

        return with_names


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
