"""Programs that a scenario makes up, and the calls that they get."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from .files import whole_lines, write_whole
from .host import Host
from .polling import Mismatch, Misuse
from .programs import Program
from .shell_syntax import filled
from .subject import Subject

# Each process has a file of its own, so that calls at the same moment do not run into each other.
RECORD = """{{ printf '%s\\0' "$#" "$@" >>{folder}/$$ && echo $$ >>{folder}/order; }} 2>/dev/null"""


class StandIns:
    def __init__(self, host: Host, programs: Mapping[str, Program]) -> None:
        self._host = host
        self._programs = programs
        self._folders: dict[str, Path] = {}
        #: Why a call might leave no record, if it might.
        self.blind_spot = ""

    def add(self, name: str, script: str) -> None:
        """For sh, unless its first line names an interpreter."""
        if "/" in name or not name.strip("."):
            raise Mismatch("the name of a program, with no folder", repr(name))
        if name in self._programs and self._programs[name].launcher:
            raise Mismatch("a program other than those under test", f"{name} is in `programs:`")
        folder = self._folders[name] = self._host.root / "calls" / name
        folder.mkdir(parents=True, exist_ok=True)
        if script.startswith("#!"):
            file = write_whole(folder / name, self._host.expand(script) + "\n", 0o755)
            script = f'exec {shlex.quote(str(file))} "$@"'
        else:
            script = filled(script, self._host.expand)
        record = RECORD.format(folder=shlex.quote(str(folder)))
        self._host.install(name, f"#!/bin/sh\n{record} || :; {script}\n")

    def calls(self, name: str) -> list[list[str]]:
        """The arguments of each, oldest first."""
        if name not in self._folders:
            raise Misuse(f'an earlier step: Given a program "{name}"', list(self._folders))
        if self.blind_spot:
            raise Mismatch(f"a record of the calls of {name}", self.blind_spot)
        folder = self._folders[name]
        order = [line.decode() for line in whole_lines(folder / "order")]
        by_process = {pid: _calls_in(folder / pid) for pid in order}
        return [next(by_process[pid]) for pid in order]

    def log(self, name: str) -> Subject:
        """A line for each call, as one would type it."""

        def read() -> str:
            return "".join(shlex.join([name, *call]) + "\n" for call in self.calls(name))

        return Subject(self._host, f"the log of {name}", read)


def _calls_in(file: Path) -> Iterator[list[str]]:
    words = iter(file.read_bytes().decode(errors="replace").split("\0"))
    for count in words:
        yield [next(words) for _ in range(int(count))]
