"""junit.xml is pytest's own. Here it is masked, and kept from looking green for a stopped run."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import pytest
from _pytest.junitxml import xml_key

from ..masking import SECRETS, Secrets
from ..world.files import write_whole

#: The attributes that hold a run's text. The rest are numbers, or name a file.
TEXTS = ("name", "message", "value")


class JUnit:
    def __init__(self, config: pytest.Config, path: Path) -> None:
        self._config = config
        self._path = path

    def write_unfinished(self, why: str) -> None:
        root = ElementTree.Element("testsuites")
        ElementTree.SubElement(root, "testsuite", name="pytest", tests="0", errors="0")
        self._write(root, [why], last=False)

    @contextlib.contextmanager
    def finishing(self, errors: list[str]) -> Iterator[None]:
        """Meanwhile pytest writes its file, in a private folder, since nothing is masked yet."""
        writer = self._config.stash[xml_key]
        with tempfile.TemporaryDirectory(prefix="crewspec-") as private:
            asked, writer.logfile = writer.logfile, f"{private}/junit.xml"
            try:
                yield
                root = ElementTree.parse(writer.logfile).getroot()
            finally:
                writer.logfile = asked
        self._write(root, errors, last=True)

    def _write(self, root: ElementTree.Element, errors: list[str], *, last: bool) -> None:
        text = write(self._path, root, errors, self._config.stash[SECRETS])
        # One that `--junitxml` names may be a device or a pipe, which is not to be replaced.
        asked = Path(self._config.stash[xml_key].logfile)
        if asked != self._path and (last or asked.is_file()):
            asked.parent.mkdir(parents=True, exist_ok=True)
            asked.write_text(text, "utf-8")


def write(path: Path, root: ElementTree.Element, errors: list[str], secrets: Secrets) -> str:
    """With a case for each error of the run as a whole. Gives the text."""
    suite = root[0]
    for case in suite.findall("testcase"):
        if "name" not in case.attrib:  # all that pytest leaves of an interrupted test
            suite.remove(case)
    for error in errors:
        case = ElementTree.SubElement(suite, "testcase", classname="crewspec", name="the run")
        ElementTree.SubElement(case, "error", message=error)
        for count in ("tests", "errors"):
            suite.set(count, str(int(suite.attrib[count]) + 1))
    _mask(root, secrets)
    text = '<?xml version="1.0" encoding="utf-8"?>' + ElementTree.tostring(root, "unicode")
    write_whole(path, text)
    return text


def _mask(root: ElementTree.Element, secrets: Secrets) -> None:
    elements = list(root.iter())
    texts = [[each.text, *map(each.get, TEXTS)] for each in elements]
    for element, (text, *attributes) in zip(elements, secrets.masked(texts), strict=True):
        element.text = text
        element.attrib |= {k: v for k, v in zip(TEXTS, attributes, strict=True) if v is not None}
