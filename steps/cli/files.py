"""Files"""

import os
import shutil
import stat
from pathlib import Path

import pytest

from .. import given, then, when
from . import World

A_FILE = '{kind:a|an executable} file "{path}"'


def _to_make(world: World, path: str, *, follow: bool = True) -> Path:
    target = world.path_to_change(path, follow=follow)
    if not os.path.isdir(os.path.dirname(target)):
        nearest = next(each for each in target.parents if each.exists())
        world.expect.now(f"{nearest} to be a folder", "it is a file", nearest.is_dir())
        target.parent.mkdir(parents=True)
    return target


@given(A_FILE + ' with "{text}"', example='a file "~/notes.md" with "hello"')
def file_with_text(world: World, kind: str, path: str, text: str) -> None:
    file = _to_make(world, path)
    file.write_bytes(world.expand(text).encode(errors="surrogateescape"))
    if kind == "an executable":
        file.chmod(0o755)


@given(A_FILE + " with:", doc="text", example='a file "~/todo.txt" with:\nBuy milk')
def file_with_lines(world: World, kind: str, path: str, docstring: str) -> None:
    file_with_text(world, kind, path, docstring + "\n")


@given('a folder "{path}"', example='a folder "build/cache"')
def folder(world: World, path: str) -> None:
    world.path_to_change(path).mkdir(parents=True, exist_ok=True)


@given('a link "{path}" to "{target}"', example='a link "latest" to "v2"')
def link(world: World, path: str, target: str) -> None:
    """As for `ln -s`, its target is seen from its own folder, and need not exist."""
    _to_make(world, path, follow=False).symlink_to(world.place(world.expand(target)))


@given('a copy of "{fixture}"[ as "{path}"]', example='a copy of "fixtures/shop" as "shop"')
def copy(world: World, request: pytest.FixtureRequest, fixture: str, path: str | None) -> None:
    """Of a file or a folder, seen from the feature file, with its modes and links. Without `as`,
    the file, or all that the folder holds, goes into the current folder."""
    source = request.path.parent / world.place(world.expand(fixture))
    if not source.exists():
        raise AssertionError(f"there is no {source}; {world.nearest_to(source)}")
    if source.is_dir():
        shutil.copytree(source, _to_make(world, path or "."), symlinks=True, dirs_exist_ok=True)
    else:
        shutil.copy2(source, _to_make(world, path or source.name))


@given('the mode of "{path}" is set to {octal:d}', example='the mode of "key.pem" is set to 600')
def set_mode(world: World, path: str, octal: int) -> None:
    target = world.path_to_change(path)
    world.expect.now(f"{target} to be there", None, target.exists())
    target.chmod(int(str(octal), 8))


@then('"{path}" has the mode {octal:d}', example='"key.pem" has the mode 600')
def has_mode(world: World, path: str, octal: int) -> None:
    target = world.path(path)

    def seen() -> str | None:
        return f"{stat.S_IMODE(target.stat().st_mode):03o}" if target.exists() else None

    world.expect.equal(f"the mode of {target}", seen, f"{octal:03}")


@then('"{path}" is a {kind:file|folder|link}[ to "{target}"]', example='"latest" is a link to "v2"')
def is_a(world: World, path: str, kind: str, target: str | None) -> None:
    """A link is neither a file nor a folder. Its target is compared as it is written."""
    entry = world.path(path)

    def seen() -> str | None:
        if entry.is_symlink():
            return f"a link to {os.readlink(entry)}" if target or kind != "link" else "a link"
        return "a folder" if entry.is_dir() else "a file" if entry.is_file() else None

    to = f" to {world.place(world.expand(target))}" if target else ""
    world.expect.equal(str(entry), seen, f"a {kind}{to}")


@when('"{path}" is deleted', example='"build" is deleted')
def delete(world: World, path: str) -> None:
    target = world.path_to_change(path, follow=False)
    world.expect.now(f"{target} to be there to delete", None, os.path.lexists(target))
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    else:
        target.unlink()


@then('"{path}" {verb:exists|does not exist}', example='"build/notes.md" exists')
def exists(world: World, path: str, verb: str) -> None:
    """A link that leads nowhere passes neither."""
    target = world.path(path)
    if verb == "exists":
        world.expect.eventually(f"{target} to exist", target.exists)
    else:
        world.absent(f"no {target}", "it exists" if os.path.lexists(target) else None)
