"""Running commands"""

import signal as signals

from .. import when
from . import World, matchers

# A command has to succeed, unless the scenario only tries it.
RUN = "I {trying?try to }run "
WHERE = '[ in "{path}"]'
LIMIT = "[ within {seconds:f} second[s]]"
HELD_BACK = """\
many programs hold their output back unless it goes to a terminal; make this one flush it (for
Python, set the variable PYTHONUNBUFFERED), or wait for its port or a file"""
SIGNALS = "SIGINT|SIGTERM|SIGKILL|SIGHUP|SIGQUIT|SIGUSR1|SIGUSR2|SIGSTOP|SIGCONT"


@when(
    RUN + '"{command}"' + WHERE + LIMIT + '[ with the input "{stdin}"]',
    example='I run "wc -l" with the input "one\\ntwo\\n"',
)
def run(
    world: World,
    trying: bool,
    command: str,
    path: str | None,
    seconds: float | None,
    stdin: str | None,
) -> None:
    """A line for sh. It has to exit 0, unless it is only tried, and to end within its limit."""
    world.lines.run(
        command,
        cwd=world.path(path) if path else None,
        stdin=None if stdin is None else world.expand(stdin).encode(),
        seconds=seconds,
        check=not trying,
    )


@when(
    RUN + '"{command}"' + WHERE + LIMIT + " with the input:",
    doc="text",
    example='I run "sort" with the input:\npear\napple',
)
def run_with_lines(
    world: World,
    trying: bool,
    command: str,
    path: str | None,
    seconds: float | None,
    docstring: str,
) -> None:
    run(world, trying, command, path, seconds, docstring + "\n")


@when(
    RUN + "the script" + WHERE + LIMIT + ":",
    doc="text",
    example="I run the script:\nmkdir build\ncd build",
)
def run_script(
    world: World, trying: bool, path: str | None, seconds: float | None, docstring: str
) -> None:
    """sh runs it, and stops at the first line that fails. A `#!` line names another interpreter."""
    cwd = world.path(path) if path else None
    world.lines.run_script(docstring, cwd=cwd, seconds=seconds, check=not trying)


@when(
    'I run "{command}"' + WHERE + ' in the background[ as "{process}"]',
    example='I run "tail -f app.log" in the background as "tail"',
)
def in_background(world: World, command: str, path: str | None, process: str | None) -> None:
    """Without a name, later steps call it by its command. It is killed when the scenario ends."""
    world.lines.start(command, name=process, cwd=world.path(path) if path else None)


@when(
    'I wait for "{process}" to print "{text}"', example='I wait for "server" to print "listening"'
)
def wait_for_output(world: World, process: str, text: str) -> None:
    """On stdout or stderr. A second wait for the same text is for its second time. "It" and "the
    output" then mean that process."""
    running = world.commands.turn_to(process)
    output = world.output.subject()
    output.instead = lambda: "" if running.so_far().finished else HELD_BACK
    output.has(matchers.CONTAINS_ALL, [text])
    wanted = matchers.composed(world.expand(text))
    running.awaited[wanted] += 1
    times = running.awaited[wanted]
    claim = f"{wanted!r} to be printed {times} times"
    output.check(claim, lambda seen: matchers.composed(seen).count(wanted) >= times)


@when('I wait for "{process}" to end' + LIMIT, example='I wait for "server" to end')
def wait_for_end(world: World, process: str, seconds: float | None) -> None:
    """However it ends. "It" and "the output" then mean that process."""
    world.commands.turn_to(process).wait(seconds)


@when("I send {signal:" + SIGNALS + '} to "{process}"', example='I send SIGTERM to "server"')
def send(world: World, signal: str, process: str) -> None:
    """To it and its children. It has to be running. "It" and "the output" then mean it."""
    running = world.commands.turn_to(process)
    before = running.so_far()
    world.expect.now(f'"{process}" to be running', str(before), before.exit_code is None)
    running.send(signals.Signals[signal])
