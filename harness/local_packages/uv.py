"""Installing a Python app from local wheels, with uv."""

import os
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import Distribution, distributions
from pathlib import Path
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from . import pyproject
from .archives import WHEEL, Archive, is_stale
from .installer import Installer
from .packs_folder import write


class Uv(Installer):
    kind = WHEEL
    # An exact sync would uninstall the extras and tools that the user put in the environment.
    command = ("uv", "sync", "--inexact")

    def __init__(self, manifest: Path) -> None:
        super().__init__(manifest, "uv.lock")
        self._environment = self.app / (os.environ.get("UV_PROJECT_ENVIRONMENT") or ".venv")
        self._extras: dict[str, set[str]] = defaultdict(set)

    def check_project(self) -> None:
        self.refuse_foreign_locks("poetry.lock", "pdm.lock", "Pipfile.lock")
        for root in self.app.parents:
            with suppress(OSError, ValueError, KeyError):
                settings = tomllib.loads((root / self.manifest.name).read_text("utf-8-sig"))
                space = settings["tool"]["uv"]["workspace"]
                self.refuse_member_of(root, space["members"], space.get("exclude", []))

    def with_overrides(self, text: str, archives: Sequence[Archive]) -> str:
        paths = {archive.name: str(archive.copy) for archive in archives}
        return pyproject.with_overrides(text, [self._requirement(name) for name in paths], paths)

    def without_overrides(self, text: str) -> str:
        return pyproject.without_overrides(text)

    def install(self, plain: bytes, archives: Sequence[Archive]) -> None:
        self.run(*self.command)
        # An override replaces the whole requirement, so `leaf[fast]` would lose its extra. Who asks
        # for which extras is known only once they are installed.
        while self._learn_extras(archives):
            write(self.manifest, self.switched_on(plain, archives))
            self.run(*self.command)
        if left := [name for name, origin in self.origins() if is_stale(origin, archives)]:
            self.run("uv", "pip", "uninstall", "--python", str(self._environment), *left)

    def origins(self) -> list[tuple[str, str]]:
        return [
            (name, unquote(distribution.read_text("direct_url.json") or ""))
            for name, distribution in self._installed().items()
        ]

    def _requirement(self, name: str) -> str:
        return f"{name}[{','.join(sorted(self._extras[name]))}]" if self._extras[name] else name

    def _installed(self) -> dict[str, Distribution]:
        sites = [str(site) for site in self._environment.glob("lib/*/site-packages")]
        return {canonicalize_name(d.name): d for d in distributions(path=sites) if d.name}

    def _learn_extras(self, archives: Sequence[Archive]) -> bool:
        """Note the extras that are asked of the archives, and say whether any was new."""
        names = {archive.name for archive in archives}
        new = [
            (name, extra)
            for name, extra in (self._needs() if archives else ())
            if name in names and extra and extra not in self._extras[name]
        ]
        for name, extra in new:
            self._extras[name].add(extra)
        return bool(new)

    def _needs(self) -> set[tuple[str, str]]:
        """Each (package, extra) that the app needs, however indirectly; "" is no extra."""
        installed = self._installed()
        needs: set[tuple[str, str]] = set()
        waiting = list(self._direct_needs())
        while waiting:
            name, extra = need = waiting.pop()
            if need not in needs and name in installed:
                waiting += _needs_of(installed[name], extra)
            needs.add(need)
        return needs

    def _direct_needs(self) -> Iterator[tuple[str, str]]:
        """From the lock file, which has them for every group and workspace member in one form."""
        for package in tomllib.loads(self.lock.read_text("utf-8")).get("package", []):
            if {"virtual", "editable"} & set(package["source"]):
                metadata = package.get("metadata", {})
                groups = metadata.get("requires-dev", {}).values()
                for group in (metadata.get("requires-dist", []), *groups):
                    for need in group:
                        yield from ((need["name"], e) for e in ("", *need.get("extras", [])))


def _needs_of(distribution: Distribution, extra: str) -> Iterator[tuple[str, str]]:
    for line in distribution.requires or []:
        # uv accepts some old spellings that the standard does not.
        with suppress(InvalidRequirement):
            need = Requirement(line)
            if need.marker is None or need.marker.evaluate({"extra": extra}):
                yield from ((canonicalize_name(need.name), e) for e in ("", *need.extras))
