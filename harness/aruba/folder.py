"""The working folder of a scenario, and paths and files as aruba's steps name them."""

import os
import re
import shutil
from pathlib import Path

from ..settings import ArubaOptions
from ..world.polling import Mismatch
from ..world.world import World
from .text import chomped

FIXTURE = "%"


class Folder:
    """aruba works in the project's own tmp/aruba, and suites reach the project as `../..`.

    Here each scenario has a tmp/aruba of its own, inside a twin of the project made of links.
    """

    def __init__(self, world: World, project: Path, options: ArubaOptions) -> None:
        self._world, self._project, self._options = world, project, options
        self._twin = self.top = world.root / "project" / project.name
        original = project
        for part in Path(options.working_directory).parts:
            self.top.mkdir(parents=True)
            # With a link to .git, a command that looks upwards could commit to the project.
            for name in set(os.listdir(original) if original.is_dir() else []) - {part, ".git"}:
                (self.top / name).symlink_to(original / name)
            self.top, original = self.top / part, original / part
        self.top.mkdir()
        world.home = world.cwd = self.top

    def path(self, name: str) -> Path:
        if not name:
            raise Mismatch('the name of a file or directory, or "."', name)
        if name.startswith(FIXTURE):
            return self._fixture(name[2:])
        if name == "~" or name.startswith("~/"):
            path = os.path.normpath(self._world.env["HOME"] + name[1:])
            if path == "/" or not os.path.isabs(path):
                raise Mismatch("HOME to be the full path of a folder other than /", path)
            return Path(path)
        if os.path.isabs(name) and not self._options.allow_absolute_paths:
            setting = "`allow-absolute-paths: true` under `aruba:` in crewspec.yaml"
            raise Mismatch(f"a relative path, or {setting}", name)
        return Path(os.path.normpath(self._world.cwd / name))

    def existing(self, name: str) -> Path:
        if not (path := self.path(name)).exists():
            raise Mismatch(f'"{name}" to exist', self._world.nearest_to(path))
        return path

    def new(self, name: str) -> Path:
        """A path whose folder is there."""
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def enter(self, name: str) -> None:
        if not (path := self.existing(name)).is_dir():
            raise Mismatch(f'"{name}" to be a directory', "a file")
        self._world.cwd = path

    def write(self, name: str, text: str) -> None:
        self.new(name).write_bytes(text.encode())

    def append(self, name: str, text: str) -> None:
        self.existing(os.path.dirname(name) or ".")
        with self.path(name).open("ab") as file:
            file.write(text.encode())

    def read(self, name: str) -> str | None:
        """With line feeds alone, and without up to two at the end. None if it is not a file."""
        if not (path := self.path(name)).is_file():
            return None
        return chomped(chomped(path.read_bytes().decode(errors="replace")).replace("\r\n", "\n"))

    def chmod(self, name: str, mode: str) -> None:
        """Of all that is in it too."""
        if not (octal := re.fullmatch(r"(?:0o)?([0-7]+)", mode)):
            raise Mismatch('a mode in octal, such as "0644"', mode)
        top = self.existing(name)
        for path in reversed([top, *top.rglob("*")]):
            if not path.is_symlink():
                path.chmod(int(octal[1], 8))

    def copy(self, source: str, destination: str) -> None:
        contents_only = source.startswith(FIXTURE) and source.endswith("/.")
        origin, target = self._ends(source, destination)
        if target.is_dir() and not contents_only:
            target /= origin.name
        if target.resolve().is_relative_to(origin.resolve()):
            raise Mismatch(f'a place outside "{source}" to copy it to', destination)
        copy_tree(origin, target)

    def move(self, source: str, destination: str) -> None:
        _refuse_fixture(source)
        origin, target = self._ends(source, destination)
        if target.is_dir():
            target /= origin.name
        if target.is_dir() or target == origin:
            raise Mismatch(f'a new place for "{source}"', f"{target} is there already")
        shutil.move(origin, target)

    def remove(self, name: str, *, if_there: bool) -> None:
        path = self.path(name)
        if path.is_symlink() or path.is_file():
            path.unlink()
        elif path.exists() or not if_there:
            (shutil.rmtree if self.existing(name).is_dir() else os.unlink)(path)

    def visible_paths(self) -> list[str]:
        """All below the current folder but dotfiles, as full paths of the project itself."""
        found = []
        for folder, folders, files in os.walk(self._world.cwd):
            folders[:] = [name for name in folders if not name.startswith(".")]
            shown = folder.replace(str(self._twin), str(self._project), 1)
            found += [f"{shown}/{name}" for name in folders + files if not name.startswith(".")]
        return sorted(found)

    def _ends(self, source: str, destination: str) -> tuple[Path, Path]:
        _refuse_fixture(destination)
        return self.existing(source), self.new(destination)

    def _fixture(self, name: str) -> Path:
        """Only the first folder of fixtures that is there counts."""
        names = self._options.fixtures_directories
        folders = [self._project / each for each in names if (self._project / each).is_dir()]
        if not folders:
            raise Mismatch(f"one of these folders in {self._project}: {', '.join(names)}", None)
        if not (path := folders[0] / name.lstrip("/")).exists():
            raise Mismatch(f'the fixture "{name}"', self._world.nearest_to(path))
        return path


def _refuse_fixture(name: str) -> None:
    if name.startswith(FIXTURE):
        raise Mismatch("a path that is not a fixture's, since this would change it", name)


def copy_tree(origin: Path, target: Path) -> None:
    """Not `copytree`, after which a read-only folder of fixtures could not be worked in."""
    if not origin.is_dir():
        shutil.copy(origin, target)
        return
    target.mkdir(exist_ok=True)
    for entry in origin.iterdir():
        if entry.is_symlink():
            (target / entry.name).symlink_to(entry.readlink())
        else:
            copy_tree(entry, target / entry.name)
