"""Running what a scenario writes for a shell: a line, or a script."""

import contextlib
import shlex
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from ..gherkin.calls import written_in
from .commands import Commands
from .files import write_whole
from .host import Host
from .on_terminal import RunningOnTerminal
from .polling import Mismatch
from .programs import Program
from .result import NOT_FOUND, Result
from .running import Running
from .shell_syntax import BUILT_INS, filled, simple_words

R = TypeVar("R", bound=Running)
Launch = Callable[[list[str], Result], R]

SH = "/bin/sh"
# Without it the shell would die of a signal at once, and hide how its program then ended.
OUTLIVE_THE_PROGRAM = "trap 'exit $?' HUP INT QUIT TERM USR1 USR2; "
NOT_FOUND_SECONDS = 1
NOT_FOUND_HINT = "hint:     name a program of your own under `programs:` in crewspec.yaml"


class Lines:
    """Each is given as the scenario wrote it, with its `${NAME}`s."""

    def __init__(self, host: Host, programs: Mapping[str, Program], commands: Commands) -> None:
        self._host = host
        self._programs = programs
        self._commands = commands
        #: How many have been started.
        self.count = 0

    def run(
        self,
        line: str,
        *,
        cwd: Path | None = None,
        stdin: bytes | None = None,
        seconds: float | None = None,
        check: bool = True,
    ) -> Result:
        running = self._start(line, cwd, self._piped(cwd, stdin is not None))
        if running.input:
            running.input.write(stdin or b"")
            running.input.close()
        return self._judged(running.wait(seconds), check)

    def run_script(
        self,
        script: str,
        *,
        cwd: Path | None = None,
        seconds: float | None = None,
        check: bool = True,
    ) -> Result:
        """For `sh -e`, unless its first line names an interpreter."""
        if script.startswith("#!"):
            script = self._host.expand(script)
            file = write_whole(self._host.root / f"script-{self.count}", script + "\n", 0o755)
            code = shlex.quote(str(file))
        else:
            script = self.filled(script)
            code = f"set -e; {script}"
        running = self._start_shell(code, script, cwd, self._piped(cwd))
        return self._judged(running.wait(seconds), check)

    def start(
        self,
        line: str,
        *,
        name: str | None = None,
        cwd: Path | None = None,
        takes_input: bool = False,
    ) -> Running:
        """Leave it running. Without a name, it is known by its line."""
        self._commands.require_free(name or line)
        running = self._start(line, cwd, self._piped(cwd, takes_input), OUTLIVE_THE_PROGRAM)
        running.follow()
        self._commands.named[name or line] = running
        return running

    def start_on_terminal(
        self, line: str, size: tuple[int, int], cwd: Path | None = None
    ) -> RunningOnTerminal:
        def launch(argv: list[str], result: Result) -> RunningOnTerminal:
            return self._commands.start_on_terminal(argv, result, size, cwd=cwd)

        return self._start(line, cwd, launch, OUTLIVE_THE_PROGRAM)

    def filled(self, line: str) -> str:
        return filled(line, self._host.expand)

    def through_a_shell(self, line: str, *, on_path_only: bool = False) -> list[str]:
        """A function stands for each program under test that the PATH would not lead to."""
        functions = [
            f'{name}() {{ {shlex.join(program.command)} "$@"; }}; '
            for name, program in self._programs.items()
            if (name in BUILT_INS if program.launcher else not on_path_only)
        ]
        return [SH, "-c", "".join(functions) + line, "sh"]

    def _piped(self, cwd: Path | None, takes_input: bool = False) -> Launch[Running]:
        return partial(self._commands.spawn, cwd=cwd, takes_input=takes_input)

    def _start(self, written: str, cwd: Path | None, launch: Launch[R], preamble: str = "") -> R:
        line = self.filled(written)
        if words := simple_words(line):
            program = self._programs.get(words[0])
            argv = [*program.command, *words[1:]] if program else words
            # A shell knows best what to do about a program that cannot be started.
            with contextlib.suppress(OSError):
                return self._counted(launch(argv, Result(words, line=line)))
        running = self._start_shell(preamble + line, line, cwd, launch)
        if words and preamble:  # nothing else waits for it, and most likely it is not found
            running.ends_within(NOT_FOUND_SECONDS)
        return running

    def _start_shell(self, code: str, shown: str, cwd: Path | None, launch: Launch[R]) -> R:
        if not shown.strip() or "\0" in code:
            raise Mismatch("a command, with no NUL character in it", repr(shown))
        if not (folder := cwd or self._host.cwd).is_dir():
            raise Mismatch(f"a folder {folder} to run it in", None)
        result = Result(["sh", "-c", shown], line=shown)
        return self._counted(launch(self.through_a_shell(code), result))

    def _counted(self, running: R) -> R:
        self.count += 1
        if self._host.story.calls:
            self._host.story.at_the_end(partial(self._require_found, running))
        return running

    def _require_found(self, running: Running) -> None:
        """Unless the scenario expects that: a missing program passes every check of absence."""
        if running.process.poll() != NOT_FOUND:
            return
        checks = [call for call in self._host.story.calls if call.is_check]
        if not any(written_in(checks, sign) for sign in (str(NOT_FOUND), "not found")):
            expected = f"a command that can be found, or `it fails with exit code {NOT_FOUND}`"
            raise Mismatch(expected, str(running.so_far()), NOT_FOUND_HINT)

    def _judged(self, result: Result, check: bool) -> Result:
        if check and result.exit_code == NOT_FOUND:
            raise Mismatch("the command to succeed", str(result), NOT_FOUND_HINT)
        return result.succeeded() if check else result
