"""aruba: variables and time-outs."""

import os

from . import Aruba, given

Table = list[list[str]]
VARIABLES = "\n| variable | value |\n| LANG     | C     |"


def _change(aruba: Aruba, how: str, variable: str, value: str) -> None:
    old = aruba.world.env.get(variable, "")
    aruba.world.env[variable] = {"set": value, "append": old + value, "prepend": value + old}[how]


def _change_all(aruba: Aruba, how: str, datatable: Table) -> None:
    header, *body = datatable
    for cells in body:
        row = dict(zip(header, cells, strict=True))
        _change(aruba, how, row.get("variable", ""), row.get("value", ""))


@given("a mocked home directory")
def mocked_home(aruba: Aruba) -> None:
    """`HOME` becomes the current directory. It starts as the working folder."""
    aruba.world.env["HOME"] = str(aruba.world.cwd)


@given(
    "I set the environment variable {variable:any} to {value:any}{after:ignored}",
    example='I set the environment variable "LANG" to "C"',
)
def set_variable(aruba: Aruba, variable: str, value: str) -> None:
    _change(aruba, "set", variable, value)


@given(
    "I {how:append|prepend} {value:any} to the environment variable {variable:any}{after:ignored}",
    example='I append ":/opt/bin" to the environment variable "PATH"',
)
def extend_variable(aruba: Aruba, how: str, variable: str, value: str) -> None:
    _change(aruba, how, variable, value)


@given(
    "I set the environment variable[s] to:{after:ignored}",
    example="I set the environment variables to:" + VARIABLES,
    columns=("variable", "value"),
)
def set_variables(aruba: Aruba, datatable: Table) -> None:
    _change_all(aruba, "set", datatable)


@given(
    "I {how:append|prepend} the value[s] to the environment variable[s]:{after:ignored}",
    example="I append the values to the environment variables:" + VARIABLES,
    columns=("variable", "value"),
)
def extend_variables(aruba: Aruba, how: str, datatable: Table) -> None:
    _change_all(aruba, how, datatable)


@given(
    "I look for executables in {path:string} within the current directory",
    example='I look for executables in "bin" within the current directory',
)
def look_for_executables(aruba: Aruba, path: str) -> None:
    _change(aruba, "prepend", "PATH", f"{aruba.folder.path(path)}{os.pathsep}")


@given(
    "the [default ]aruba {which:exit|io wait} timeout is {seconds:number} second[s]",
    example="the aruba exit timeout is 30 seconds",
)
def timeout(aruba: Aruba, which: str, seconds: float) -> None:
    """For the commands that start after it."""
    if which == "exit":
        aruba.options.exit_timeout = seconds
    else:
        aruba.options.io_wait_timeout = seconds


@given(
    "the [default ]aruba stop signal is {signal:string}", example='the aruba stop signal is "HUP"'
)
def stop_signal(aruba: Aruba, signal: str) -> None:
    aruba.options.stop_signal = signal


@given(
    "I wait {seconds:number} second[s] for {a:a|the} command to start up",
    example="I wait 0.5 seconds for a command to start up",
)
def startup_wait(aruba: Aruba, seconds: float) -> None:
    """After each command that starts from now on."""
    aruba.options.startup_wait_time = seconds
