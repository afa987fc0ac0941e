"""aruba: running commands."""

import os
import re
import shlex

from . import Aruba, Claim, Mismatch, unescaped, when

END_OF_INPUT = "\x04"


@when("I run {command:ticks}[ {mode:interactively|in background}]", example="I run `ls -l`")
def run(aruba: Aruba, command: str, mode: str | None) -> None:
    """No shell reads the line. Any exit status will do, and so will running out of time."""
    (aruba.commands.start if mode else aruba.commands.run)(aruba.tidy(command))


@when(
    "I successfully run {command:line}[ for up to {seconds:number} seconds]",
    example="I successfully run `make` for up to 60 seconds",
)
def run_successfully(aruba: Aruba, command: str, seconds: float | None) -> None:
    ran = aruba.commands.run(aruba.tidy(command), seconds)
    if ran.timed_out:
        raise Mismatch(f"the command to end within {ran.exit_timeout:g} s", str(ran))
    if ran.exit_status != 0:
        raise Mismatch("the command to succeed", str(ran))


@when(
    "I run the following {what:commands|script}[ {by:with|in} {interpreter:ticks}]:",
    example="I run the following commands:\necho one | wc -l",
    doc="text",
)
def run_script(aruba: Aruba, interpreter: str | None, docstring: str) -> None:
    """The script is kept as `bin/myscript`, and bash runs it unless it says otherwise."""
    script = "bin/myscript"
    aruba.folder.write(script, _first_line(interpreter or "bash", docstring) + docstring)
    aruba.folder.chmod(script, "755")
    aruba.commands.run(shlex.quote(str(aruba.folder.path(script))))


def _first_line(interpreter: str, script: str) -> str:
    if script.startswith("#!"):
        return ""
    if os.path.isabs(interpreter):
        return f"#!{interpreter}\n"
    # aruba leaves the script to sh if the name has anything else in it, even a digit.
    return f"#!/usr/bin/env {interpreter}\n" if re.fullmatch(r"[A-Za-z_.-]+", interpreter) else ""


@when("I type {text:string}", example='I type "yes"')
def type_line(aruba: Aruba, text: str) -> None:
    """A line for the command that started last, through a pipe."""
    if text == END_OF_INPUT:
        close_input(aruba)
    else:
        aruba.commands.last_started.write(f"{unescaped(text)}\n".encode())


@when("I close the stdin stream")
def close_input(aruba: Aruba) -> None:
    aruba.commands.last_started.close_input()


@when("I pipe in {a:a|the} file[ named] {path:string}", example='I pipe in the file "in.txt"')
def pipe_in(aruba: Aruba, path: str) -> None:
    """It closes the input afterwards."""
    aruba.commands.last_started.write(aruba.folder.existing(path).read_bytes())
    close_input(aruba)


@when("I {how:stop|terminate} the command started last", example="I stop the command started last")
@when("I {how:stop|terminate} the command {command:string}", example='I stop the command "cat"')
def end(aruba: Aruba, how: str, command: str | None = None) -> None:
    """To stop is to wait for the exit timeout first; to terminate is not to wait."""
    commands = aruba.commands
    chosen = commands.last_started if command is None else commands.named(command)
    commands.stop(chosen, wait=how == "stop")


@when(
    "I stop the command[ started last] if {channel:output|stdout|stderr} contains:",
    example="I stop the command if output contains:\nready",
    doc="text",
)
def stop_at(aruba: Aruba, channel: str, docstring: str) -> None:
    """It is terminated after the exit timeout in any case, and the step passes."""
    aruba.commands.watch(channel, _awaited(aruba, docstring).holds)
    aruba.commands.stop(aruba.commands.last_started, wait=False)


@when(
    "I wait for {channel:output|stdout} to contain {text:string}",
    example='I wait for output to contain "ready"',
)
def wait_for(aruba: Aruba, text: str) -> None:
    """Both words mean the stdout of the command that started last."""
    claim = _awaited(aruba, text)
    printed = aruba.commands.watch("stdout", claim.holds)
    claim.check(f"within {aruba.options.exit_timeout:g} s, the stdout", [printed], negated=False)


@when(
    "I wait for {channel:output|stdout} to contain:",
    example="I wait for stdout to contain:\nready",
    doc="text",
)
def wait_for_lines(aruba: Aruba, docstring: str) -> None:
    wait_for(aruba, docstring)


def _awaited(aruba: Aruba, text: str) -> Claim:
    """aruba takes another line end off the text each time that it looks."""
    return Claim.contains(unescaped(text).rstrip("\r\n"), aruba.tidy)


@when(
    "I send the signal {signal:string} to the command started last",
    example='I send the signal "HUP" to the command started last',
)
@when(
    "I send the signal {signal:string} to the command {command:string}",
    example='I send the signal "HUP" to the command "cat"',
)
def send_signal(aruba: Aruba, signal: str, command: str | None = None) -> None:
    commands = aruba.commands
    chosen = commands.last_started if command is None else commands.named(command, first=True)
    chosen.send(signal)
