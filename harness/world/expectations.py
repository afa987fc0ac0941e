"""The exact texts that a scenario expects, in its steps and in golden files.

Under `--update`, one that does not hold is handed to the `Updater` in place of failing.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..gherkin.unique import PLACEHOLDER
from .files import read_if_there
from .polling import Mismatch
from .subject import Subject

BOM = "\ufeff"
UNIQUE = f"<{PLACEHOLDER}>"


class CannotUpdate(Exception):
    """Its text completes the sentence "--update left this alone, because ..."."""


class Updater(Protocol):
    def revised(self, subject: Subject, written: str, text: str) -> str: ...

    def rewrite_step(self, old: str, new: str) -> None: ...

    def rewrite_file(self, path: Path, old: bytes | None, new: bytes) -> None:
        """With the same bytes for a file that is right, which no other scenario may then change."""


def doc_string_text(content: str) -> str:
    """A doc string has no line break after its last line, be that an empty one."""
    return content + "\n" if content.endswith("\n") else content


@dataclass
class Expectations:
    #: The feature file that is being run.
    feature: Path | None = None
    #: What `<unique>` stands for.
    word: str = UNIQUE
    updater: Updater | None = None

    def in_step(self, subject: Subject, written: str) -> None:
        def rewrite(updater: Updater, text: str) -> None:
            new = updater.revised(subject, written, text)
            # What does not end in a line break allows for one, which reads better.
            if not (written.endswith("\n") or new.endswith("\n\n") or new == "\n"):
                new = new.removesuffix("\n")
            updater.rewrite_step(self._without_word(written), self._without_word(new))

        self._equals(subject, written, rewrite)

    def in_golden_file(self, subject: Subject, name: str) -> None:
        path = self._golden(subject.host.expand(name))
        saved = read_if_there(path)
        if saved is None and (not self.updater or os.path.lexists(path)):
            raise Mismatch(f"the golden file {path}", "no such file; --update writes a new one")
        content = (saved or b"").decode(errors="surrogateescape")
        mark, ending = self._conventions(content, subject.text())
        written = content.removeprefix(mark).replace(ending, "\n").replace(UNIQUE, self.word)
        new = content

        def rewrite(updater: Updater, text: str) -> None:
            nonlocal new
            revised = self._without_word(updater.revised(subject, written, text))
            new = mark + revised.replace("\n", ending)

        self._equals(subject, written, rewrite, f"as in {path}")
        if self.updater:
            self.updater.rewrite_file(path, saved, new.encode(errors="surrogateescape"))

    def _equals(
        self,
        subject: Subject,
        written: str,
        rewrite: Callable[[Updater, str], None],
        source: str = "as written",
    ) -> None:
        try:
            subject.equals(written, source)
        except Mismatch as mismatch:
            if not self.updater or (text := subject.read()) is None:
                raise
            try:
                if UNIQUE in text:
                    raise CannotUpdate(f"the text has {UNIQUE} in it, which stands for a word")
                rewrite(self.updater, text)
            except CannotUpdate as reason:
                mismatch.args = (f"{mismatch}\n--update left this alone, because {reason}",)
                raise mismatch from None

    def _without_word(self, text: str) -> str:
        return text.replace(self.word, UNIQUE)

    def _golden(self, name: str) -> Path:
        if not self.feature or not name or name.startswith(("/", "~")) or "${" in name:
            raise Mismatch("a golden file's path from the folder of the feature file", name)
        if self.word in name:
            raise Mismatch(f"a golden file with a lasting name, which {UNIQUE} is not", name)
        return Path(os.path.normpath(self.feature.parent / name))

    def _conventions(self, golden: str, text: str) -> tuple[str, str]:
        """The byte-order mark and the line ending that the golden file has only from being saved.

        A program may be meant to print either. So they are put down to an editor or to git only
        if the feature file has them too.
        """
        has_mark = golden.startswith(BOM) and not text.startswith(BOM)
        has_crlf = "\r\n" in golden and "\r\n" not in text
        feature = self.feature.read_bytes() if self.feature and (has_mark or has_crlf) else b""
        mark = BOM if has_mark and feature.startswith(BOM.encode()) else ""
        return mark, "\r\n" if has_crlf and b"\r\n" in feature else "\n"
