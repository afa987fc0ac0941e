"""aruba: checking files."""

from pathlib import Path

from . import FILE, FILE_OR_DIRECTORY, Aruba, Claim, Mismatch, chomped, then

SHOULD = " should {negated?not }"


def _settled(aruba: Aruba, path: str) -> Path:
    """Once every command has been stopped."""
    aruba.commands.stop_all()
    return aruba.folder.path(path)


def _judge(path: str, negated: bool, claim: str, holds: bool, seen: object) -> None:
    if holds == negated:
        raise Mismatch(f'"{path}" {"not " * negated}to {claim}', seen)


def _check_text(aruba: Aruba, path: str, negated: bool, claim: Claim) -> None:
    aruba.commands.stop_all()
    text = aruba.folder.read(path)
    claim.check(f'the file "{path}"', [] if text is None else [text], negated=negated)


@then(FILE_OR_DIRECTORY + SHOULD + "exist[ anymore]", example='a file named "a.txt" should exist')
def exists(aruba: Aruba, kind: str, path: str, negated: bool) -> None:
    found = _settled(aruba, path)
    is_one = found.is_file() if kind == "file" else found.is_dir()
    seen = "a directory" if found.is_dir() else "a file" if found.exists() else None
    _judge(path, negated, f"be a {kind}", is_one, seen)


@then(
    "the following {kinds:files|directories}" + SHOULD + "exist:",
    example="the following files should exist:\n| a.txt |\n| b.txt |",
)
def all_exist(aruba: Aruba, kinds: str, negated: bool, datatable: list[list[str]]) -> None:
    """For directories, the first row is a heading and is not checked."""
    kind, rows = ("file", datatable) if kinds == "files" else ("directory", datatable[1:])
    for path in (cell for row in rows for cell in row):
        exists(aruba, kind, path, negated)


@then(
    "{a:a|the} file matching %r<{pattern:rest}>" + SHOULD + "exist",
    example="a file matching %r<\\.txt$> should exist",
)
def one_matches(aruba: Aruba, pattern: str, negated: bool) -> None:
    """It tries the full path of each file and directory whose name does not start with a dot."""
    Claim.matches(pattern, aruba.tidy).check(
        "a path", aruba.folder.visible_paths(), negated=negated
    )


@then(
    "{a:a|the} {size:digits} byte file[ named] {path:quoted}" + SHOULD + "exist",
    example='a 512 byte file named "disk" should exist',
)
def has_size(aruba: Aruba, size: int, path: str, negated: bool) -> None:
    found = _settled(aruba, path)
    seen = found.stat().st_size if found.is_file() else None
    _judge(path, negated, f"be a file of {size} bytes", seen == size, seen)


@then(FILE + SHOULD + "contain {text:quoted}", example='the file "a.txt" should contain "one"')
def contains(aruba: Aruba, path: str, negated: bool, text: str) -> None:
    """With `not`, this and the other checks of a file's text pass if there is no such file."""
    _check_text(aruba, path, negated, Claim.contains(chomped(text), aruba.tidy))


@then(
    FILE + SHOULD + "contain{exactly? exactly}:",
    example='the file "a.txt" should contain exactly:\none',
    doc="text",
)
def contains_lines(aruba: Aruba, path: str, negated: bool, exactly: bool, docstring: str) -> None:
    """With `exactly`, escapes are not read and colours count."""
    if exactly:
        _check_text(aruba, path, negated, Claim.contains(chomped(docstring), str, exactly=True))
    else:
        contains(aruba, path, negated, docstring)


@then(FILE + SHOULD + "match {pattern:regexp}", example='the file "a.txt" should match /^one$/')
def matches(aruba: Aruba, path: str, negated: bool, pattern: str) -> None:
    _check_text(aruba, path, negated, Claim.matches(pattern, aruba.tidy))


@then(
    FILE + SHOULD + "be equal to file {other:quoted}{after:ignored}",
    example='the file "a.txt" should be equal to file "%/a.txt"',
)
def equals(aruba: Aruba, path: str, negated: bool, other: str) -> None:
    files = _settled(aruba, path), aruba.folder.path(other)
    seen, wanted = (file.read_bytes() if file.is_file() else None for file in files)
    same = seen is not None and seen == wanted
    shown = f'no file "{other}"' if wanted is None else seen
    _judge(path, negated, f'have the same bytes as "{other}"', same, shown)


@then(
    FILE_OR_DIRECTORY + SHOULD + "have permissions {mode:quoted}",
    example='the file "key" should have permissions "0600"',
)
def has_permissions(aruba: Aruba, path: str, negated: bool, mode: str) -> None:
    aruba.commands.stop_all()
    seen = f"{aruba.folder.existing(path).stat().st_mode & 0o7777:04o}"
    _judge(path, negated, f"have permissions {mode}", seen.lstrip("0") == mode.lstrip("0"), seen)
