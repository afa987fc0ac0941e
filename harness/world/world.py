"""Everything that one scenario acts on and looks at. Steps get it as the `world` fixture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..strict_yaml import parse_yaml
from .commands import Commands
from .host import Host
from .output import Output
from .polling import Mismatch
from .programs import Program, interpreters_of
from .servers import LoopbackServer
from .terminal import Terminal


class World(Host):
    """It starts empty, with no program to test."""

    def __init__(self, root: Path, wait: float) -> None:
        super().__init__(root, wait)
        self.programs: dict[str, Program] = {}
        self.servers: dict[str, LoopbackServer] = {}
        self.commands = Commands(self)
        self.output = Output(self.commands)
        self.terminal = Terminal(self, self.programs)

    def add_program(self, name: str, command: Sequence[str]) -> Program:
        """`command` starts with an absolute path, as `programs.resolve` gives it."""
        self.borrow(*interpreters_of(command))
        self.programs[name] = Program(name, command, self.commands)
        return self.programs[name]

    def shell_commands(self) -> dict[str, list[str]]:
        """What a person who opens a shell in a kept world can call by name."""
        return {name: program.command for name, program in self.programs.items()}

    def server(self, name: str) -> LoopbackServer:
        if name not in self.servers:
            raise Mismatch(f'an earlier step: Given a loopback server "{name}"', list(self.servers))
        return self.servers[name]

    def serve(self, name: str) -> LoopbackServer:
        """Start a server whose `host:port` a scenario writes as `${name}`."""
        server = self.servers[name] = LoopbackServer()
        self.cleanup.callback(server.close)
        self.names[name] = server.address
        return server

    def yaml(self, text: str) -> Any:
        return parse_yaml(self.expand(text))

    def absent(self, expected: str, seen: object) -> None:
        """Claim that there is none of something, which is worth nothing before anything ran."""
        if not self.commands.history:
            tested = " or ".join(self.programs) or "a command"
            needed = f"{tested} to have run before the claim of {expected}"
            raise Mismatch(needed, "no command so far")
        self.expect.now(expected, seen, not seen)
