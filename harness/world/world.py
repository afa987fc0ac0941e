"""Everything that one scenario acts on and looks at. Steps get it as the `world` fixture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..gherkin.calls import StepCall
from ..strict_yaml import parse_yaml
from .commands import Commands, Result
from .data import value_in
from .expectations import Expectations
from .files import read_if_there
from .host import Host
from .lines import Lines
from .output import Output
from .polling import Misuse
from .programs import Program, interpreters_of
from .showing import excerpt
from .stand_ins import StandIns
from .subject import Subject
from .terminal import Terminal

if TYPE_CHECKING:  # slow to import, and few scenarios need them
    from .http.client import Client
    from .http.named_server import NamedServer
    from .http.server import LoopbackServer

MOST_LISTED = 12


class World(Host):
    """It starts empty, with no program to test."""

    def __init__(self, root: Path, wait: float) -> None:
        super().__init__(root, wait)
        self.programs: dict[str, Program] = {}
        self.servers: dict[str, LoopbackServer] = {}
        self.expectations = Expectations()
        self.commands = Commands(self)
        self.output = Output(self, self.commands)
        self.lines = Lines(self, self.programs, self.commands)
        self.terminal = Terminal(self, self.programs, self.commands, self.lines)
        self.stand_ins = StandIns(self, self.programs)
        #: Whether something that it did not start, such as an agent, has been at work in it.
        self.has_a_visitor = False

    def add_program(self, name: str, command: Sequence[str], *, on_path: bool = True) -> Program:
        """`command` starts with an absolute path, as `programs.resolve` gives it. The scenario's
        own lines can always call it by name; `on_path` lets any process in the world do so."""
        launcher = self.put_first_on_path("programs") / name if on_path else None
        self.borrow(*interpreters_of(command))
        self.programs[name] = Program(name, command, self.commands, launcher)
        return self.programs[name]

    def shell(self, command: str, cwd: Path) -> Result:
        self.expect.now(f"a folder {cwd} to run it in", None, cwd.is_dir())
        argv = self.lines.through_a_shell(command, on_path_only=True)
        return self.commands.spawn(argv, Result(["sh", "-c", command]), cwd).wait()

    def shell_commands(self) -> dict[str, list[str]]:
        """What a person who opens a shell in a kept world can call by name."""
        return {name: program.command for name, program in self.programs.items()}

    def server(self, name: str) -> LoopbackServer:
        if name not in self.servers:
            raise Misuse(f'an earlier step: Given a loopback server "{name}"', list(self.servers))
        return self.servers[name]

    def serve(self, name: str) -> LoopbackServer:
        """Start a server whose `host:port` a scenario writes as `${name}`."""
        from .http.server import LoopbackServer

        server = self.servers[name] = LoopbackServer()
        self.cleanup.callback(server.close)
        self.names[name] = server.address
        return server

    def named_server(self, name: str) -> NamedServer:
        from .http.named_server import NamedServer

        return NamedServer(self, name, self.server(name), self.require_a_run)

    @cached_property
    def http(self) -> Client:
        from .http.client import Client

        return Client(self)

    def yaml(self, text: str) -> Any:
        return parse_yaml(self.expand(text))

    def subject(self, name: str, read: Callable[[], str | None]) -> Subject:
        """A text to check, such as a file's. `read` gives None while there is none."""
        return Subject(self, name, read)

    def file_subject(self, path: str) -> Subject:
        file = self.path(path)

        def read() -> str | None:
            # Bytes that are not UTF-8 stay apart from each other.
            found = read_if_there(file)
            return None if found is None else found.decode(errors="surrogateescape")

        return Subject(self, str(file), read, can_lose=True, instead=lambda: self.nearest_to(file))

    def value_in(self, subject: Subject, language: str, path: str) -> Subject:
        return value_in(subject, language, self.expand(path))

    def absent(self, expected: str, seen: object) -> None:
        """Claim that there is none of something, which is worth nothing before anything ran."""
        self.require_a_run(expected)
        self.expect.now(expected, seen, not seen)

    def require_a_run(self, claim: str) -> None:
        """Of a line, or of a program under test: `the shell runs` only sets the scene for one."""
        if self.lines.count or self.terminal.was_used or self.has_a_visitor:
            return
        tested = [program.history for program in self.programs.values()]
        if not any(tested or [self.commands.history]):
            names = " or ".join(self.programs) or "a command"
            raise Misuse(f"{names} to have run before the claim of {claim}", "no such run so far")

    def begin(self, call: StepCall) -> None:
        """Before each step: refuse one of ours that would pass whatever had happened."""
        self.story.calls.append(call)
        if call.definition.pack and call.is_check and call.arguments.get("count") == 0:
            self.require_a_run("none")

    def instead(self, call: StepCall) -> list[str]:
        """What there is, for a step that found nothing."""
        path = call.arguments.get("path") if call.definition.pack else None
        return [self.nearest_to(self.path(path))] if path else []

    def nearest_to(self, missing: Path) -> str:
        folder = next(each for each in missing.parents if each.is_dir())
        names = sorted(entry.name for entry in folder.iterdir())
        more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
        return f"the folder {folder} holds: {', '.join(names[:MOST_LISTED]) or 'nothing'}{more}"

    def mishaps(self) -> list[str]:
        """What went wrong out of any step's sight, and may be why one failed."""
        ended = [
            f'"{name}" had ended: {excerpt(str(result))}'
            for name, running in self.commands.named.items()
            if (result := running.so_far()).exit_code and result is not self.commands.last
        ]
        unanswered = [
            f'the server "{name}" had no answer for {request.title}'
            for name, server in self.servers.items()
            for request in server.unforeseen[:MOST_LISTED]
        ]
        return ended + unanswered
