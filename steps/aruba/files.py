"""aruba: making and changing files."""

import os

from . import FILE, FILE_OR_DIRECTORY, Aruba, given, unescaped, when

MODE = " with mode {mode:quoted}"


@given("I use {a:a|the} fixture[ named] {name:quoted}", example='I use the fixture "app"')
def use_fixture(aruba: Aruba, name: str) -> None:
    """It copies that folder of the fixtures, and changes to the copy."""
    aruba.folder.copy(f"%/{name}", name)
    aruba.folder.enter(name)


@given(
    "I {how:copy|move} {a:a|the} {kind:file|directory}[ {word:named|from}] {source:quoted}"
    " to {destination:quoted}",
    example='I copy the file "%/notes.txt" to "notes.txt"',
)
def transfer(aruba: Aruba, how: str, source: str, destination: str) -> None:
    """A path that starts with `%/` is a fixture's."""
    (aruba.folder.copy if how == "copy" else aruba.folder.move)(source, destination)


@given("an empty directory[ named] {path:quoted}", example='an empty directory "src"')
@given(f"{{a:a|the}} directory[ named] {{path:quoted}}[{MODE}]", example='a directory named "src"')
def directory(aruba: Aruba, path: str, mode: str | None = None) -> None:
    """One that is there keeps what it holds."""
    aruba.folder.path(path).mkdir(parents=True, exist_ok=True)
    if mode is not None:
        aruba.folder.chmod(path, mode)


@when("I write to {path:quoted} with:", example='I write to "a.txt" with:\none', doc="text")
@given(FILE + " with:", example='a file named "a.txt" with:\none', doc="text")
def file_of_lines(aruba: Aruba, path: str, docstring: str) -> None:
    """The text is taken as it stands, with no line end added."""
    aruba.folder.write(path, docstring)


@given(FILE + " with {text:quoted}", example='a file named "a.txt" with "one\\ntwo"')
def file_of_text(aruba: Aruba, path: str, text: str) -> None:
    aruba.folder.write(path, unescaped(text))


@given(
    "{a:an|the} executable[ named] {path:quoted} with:",
    example='an executable named "bin/hello" with:\n#!/bin/sh\necho hello',
    doc="text",
)
@given(
    FILE + MODE + " and with:",
    example='a file named "key" with mode "0600" and with:\nsecret',
    doc="text",
)
def file_with_mode(aruba: Aruba, path: str, docstring: str, mode: str = "755") -> None:
    """Escapes such as `\\n` are read in this doc string."""
    file_of_text(aruba, path, docstring)
    aruba.folder.chmod(path, mode)


@given(f"{{a:an|the}} empty file[ named] {{path:quoted}}[{MODE}]", example='an empty file "a.txt"')
def empty_file(aruba: Aruba, path: str, mode: str | None) -> None:
    aruba.folder.write(path, "")
    if mode is not None:
        aruba.folder.chmod(path, mode)


@given("{a:a|the} {size:digits} byte file[ named] {path:quoted}", example='a 512 byte file "disk"')
def file_of_size(aruba: Aruba, size: int, path: str) -> None:
    aruba.folder.write(path, "")
    os.truncate(aruba.folder.path(path), size)


@when(
    "I overwrite[ {a:a|the} file[ named]] {path:quoted} with:",
    example='I overwrite "a.txt" with:\ntwo',
    doc="text",
)
def overwrite(aruba: Aruba, path: str, docstring: str) -> None:
    aruba.folder.existing(path)
    aruba.folder.write(path, docstring)


@when("I append to {path:quoted} with {text:quoted}", example='I append to "a.txt" with "two"')
def append(aruba: Aruba, path: str, text: str) -> None:
    aruba.folder.append(path, text)


@when("I append to {path:quoted} with:", example='I append to "a.txt" with:\ntwo', doc="text")
def append_text(aruba: Aruba, path: str, docstring: str) -> None:
    aruba.folder.append(path, docstring)


@when(
    "I append the following lines to {path:quoted}:",
    example='I append the following lines to "a.txt":\ntwo',
    doc="text",
)
def append_lines(aruba: Aruba, path: str, docstring: str) -> None:
    """They start on a new line."""
    unfinished = aruba.folder.existing(path).read_bytes()[-1:] not in (b"", b"\n")
    aruba.folder.append(path, "\n" * unfinished + docstring)


@when(
    f"I remove {FILE_OR_DIRECTORY}{{forced? with full force}}", example='I remove the file "a.txt"'
)
@given(FILE_OR_DIRECTORY + " {forced:does not exist}", example='the file "a.txt" does not exist')
def remove(aruba: Aruba, path: str, forced: bool | str) -> None:
    """Both sentences remove it. Without force, it has to be there."""
    aruba.folder.remove(path, if_there=bool(forced))


@when("I cd to {path:quoted}", example='I cd to "src"')
def change_directory(aruba: Aruba, path: str) -> None:
    aruba.folder.enter(path)
