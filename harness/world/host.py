"""A machine of a scenario's own: a home, a PATH, an environment, and whatever runs in them."""

import contextlib
import functools
import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import psutil

from ..gherkin.calls import NAME
from . import processes
from .files import write_whole
from .polling import Expect, Mismatch, Misuse
from .story import Story

SYSTEM_PATH = ("/usr/bin", "/bin", "/usr/sbin", "/sbin")
# All that is taken from the rest of the real PATH, so that a real agent CLI is not found there.
BORROWED_TOOLS = ("git", "git-lfs", "git-crypt", "tmux", "node", "bun", "deno")
AGENT_CLIS = ("claude", "codex", "gemini", "opencode")
UNBRACED_NAME = re.compile(r"\$([A-Za-z_]\w*)")
GIT_CONFIG = """\
[user]
\tname = Scenario
\temail = scenario@example.invalid
[init]
\tdefaultBranch = main
[maintenance]
\tauto = false
"""


@functools.cache
def fake_text(name: str) -> str:
    """A program from fakes/, bound to an interpreter that starts fast and that a sandbox shows."""
    python = shutil.which("python3", path=os.pathsep.join(SYSTEM_PATH))
    _shebang, code = (files("crewspec.fakes") / name).read_text("utf-8").split("\n", 1)
    return f"#!{python or os.path.realpath(sys.executable)} -IS\n{code}"


@functools.cache
def _outside_system_path(tool: str) -> str | None:
    found = shutil.which(tool)
    return found if found and os.path.dirname(found) not in SYSTEM_PATH else None


def _system_path(tools: Path) -> tuple[str, ...]:
    """The system's folders, unless a real agent CLI is in one: then all else is put in `tools`."""
    if not any(Path(folder, name).exists() for folder in SYSTEM_PATH for name in AGENT_CLIS):
        return SYSTEM_PATH
    taken = {*AGENT_CLIS, *os.listdir(tools)}
    for folder in filter(os.path.isdir, SYSTEM_PATH):
        for name in set(os.listdir(folder)) - taken:
            (tools / name).symlink_to(Path(folder, name))
            taken.add(name)
    return ()


@functools.cache
def _users_path(path: str) -> tuple[str, ...]:
    """A relative folder would mean another one in a world."""
    folders = [os.path.abspath(folder) for folder in path.split(os.pathsep) if folder]
    return tuple(dict.fromkeys([*folders, *SYSTEM_PATH]))


class Host:
    EXAMPLE_NAMES = "${HOME}"
    #: Whether its PATH has only the system's programs and what it borrows, and not the user's.
    SEALED = False

    def __init__(self, root: Path, wait: float) -> None:
        self.root = root
        self.home = self.cwd = root / "home"
        self.bin = root / "bin"
        self._tools = root / "tools"
        home, temporary = str(self.home), f"{root}/tmp"
        os.makedirs(home)
        os.mkdir(temporary)
        self.env = {
            "HOME": home,
            "TMPDIR": temporary,
            "XDG_CONFIG_HOME": f"{home}/.config",
            "XDG_STATE_HOME": f"{home}/.state",
            "XDG_CACHE_HOME": f"{home}/.cache",
            "XDG_DATA_HOME": f"{home}/.local/share",
            "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
            "SHELL": "/bin/sh",
            "TERM": "xterm-256color",
            "TMUX_TMPDIR": temporary,
        }
        self._folders = self._seal() if self.SEALED else self._open_up()
        self.env["PATH"] = os.pathsep.join([str(self.bin), *self._folders])
        #: Values for `${NAME}` in a scenario's text, beside the built-in ones.
        self.names: dict[str, str] = {}
        #: Unwound when the scenario ends, before its processes are killed.
        self.cleanup = contextlib.ExitStack()
        self.story = Story()
        self.expect = Expect(wait, lambda: bool(self.processes()), self._is_meant)
        #: Whether its sessions are to be left running when the scenario ends.
        self.kept = False
        self._strangers = processes.strangers()

    def _seal(self) -> tuple[str, ...]:
        """Returns the folders in which it finds real programs."""
        self.bin.mkdir()
        self._tools.mkdir()
        self.borrow(*BORROWED_TOOLS)
        (self.home / ".gitconfig").write_text(GIT_CONFIG)
        self.env["GIT_CONFIG_NOSYSTEM"] = "1"
        return str(self._tools), *_system_path(self._tools)

    def _open_up(self) -> tuple[str, ...]:
        """As `_seal`. The home stays empty, since a program may list it or commit it."""
        config = self.env["GIT_CONFIG_SYSTEM"] = f"{self.root}/gitconfig"
        with open(config, "wb", buffering=0) as file:
            file.write(GIT_CONFIG.encode())
        return _users_path(os.environ.get("PATH", ""))

    def put_first_on_path(self, name: str) -> Path:
        """A folder of the world."""
        folder = self.root / name
        others = [each for each in self.env.get("PATH", "").split(os.pathsep) if each]
        self.env["PATH"] = os.pathsep.join(dict.fromkeys([str(folder), *others]))
        return folder

    def borrow(self, *tools: str) -> None:
        """Put these on the PATH, from wherever the real one has them."""
        for tool in tools if self.SEALED else ():
            if found := _outside_system_path(tool):
                (self._tools / tool).unlink(missing_ok=True)
                (self._tools / tool).symlink_to(found)

    def offer(self, program: str) -> bool:
        """Let scenarios call a program of the user's by its name. False if there is none."""
        if self.SEALED and program not in AGENT_CLIS and os.sep not in program:
            self.borrow(program)
        return bool(shutil.which(program, path=self.env.get("PATH", "")))

    def set_variable(self, name: str, value: str) -> None:
        """The value may build on the old one, as in `${HOME}/bin:${PATH}`."""
        if not name or re.search("[=\0]", name):
            raise Mismatch("the name of a variable", repr(name))
        old = f"${{{name}}}"
        self.env[name] = self.expand(value).replace(old, self.env.get(name, old))
        if name == "PATH" and (self.root / "programs").exists():
            self.put_first_on_path("programs")

    def remember(self, name: str, value: str) -> None:
        """Later steps write it as `${name}`."""
        is_built_in = name not in self.names and self.value_of(name, None) is not None
        if is_built_in or not re.fullmatch(r"[\w-]+", name):
            raise Mismatch("a name of its own, made of letters, digits, - and _", repr(name))
        self.names[name] = value

    def install(self, name: str, text: str) -> Path:
        """Put an executable first on the PATH."""
        return write_whole(self.bin / name, text, mode=0o755)

    def real(self, program: str) -> str:
        """Where a program is, whatever the scenario has put in front of it."""
        found = shutil.which(program, path=os.pathsep.join([*self._folders, *SYSTEM_PATH]))
        if not found:
            raise FileNotFoundError(f"the scenarios need {program}; install it and run them again")
        return found

    def run(
        self, program: str, *args: str | Path, cwd: Path | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Run a real program for the harness's own ends, in this environment."""
        done = subprocess.run(
            [self.real(program), *args],
            cwd=cwd or self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if check and done.returncode:
            command = " ".join([program, *map(str, args)])
            seen = f"exit {done.returncode}\n{done.stdout}{done.stderr}"
            raise Mismatch(f"`{command}` to succeed", seen)
        return done

    def expand(self, text: str) -> str:
        """Fill in each `${NAME}` and `${NAME:argument}`; unknown names stay as they are."""

        def filled(match: re.Match[str]) -> str:
            value = self.value_of(*match.groups())
            return match[0] if value is None else str(value)

        return NAME.sub(filled, text)

    def refuse_unknown_names(self, expanded: str) -> None:
        """For a text that is to be absent, as one with a misspelt name in it always is."""
        for name in NAME.finditer(expanded):
            if not self.story.introduced(name[0]):
                hint = f'to look for those very characters, write "{name[0][1:]}"'
                raise Misuse(f"a known name, such as {self.EXAMPLE_NAMES}", f"{name[0]}; {hint}")
        for name in UNBRACED_NAME.finditer(expanded):
            if self.value_of(name[1], None) is not None and not self.story.introduced(name[0]):
                raise Misuse("a name in braces", f'{name[0]}; write "${{{name[1]}}}"')

    def _is_meant(self, word: str) -> bool:
        return word in self.env or self.story.introduced(word)

    def value_of(self, name: str, argument: str | None) -> str | Path | None:
        known: dict[str, str | Path] = {"ROOT": self.root, "HOME": self.home, **self.names}
        return None if argument else known.get(name)

    def path(self, text: str) -> Path:
        """A path as a scenario writes it: from the current folder, and never outside the world."""
        path = os.path.normpath(os.path.join(self.cwd, self.place(self.expand(text))))
        if not f"{path}/".startswith(f"{self.root}/"):
            raise Mismatch("a path inside the scenario's world, such as ${HOME}/notes", path)
        return Path(path)

    def path_to_change(self, text: str, *, follow: bool = True) -> Path:
        """As `path`, and no link on the way leads out of the world either."""
        path = self.path(text)
        step = str(path) if follow else os.path.dirname(path)
        while len(step) > len(str(self.root)):
            if os.path.islink(step) and not Path(step).resolve().is_relative_to(
                self.root.resolve()
            ):
                raise Mismatch("a path inside the scenario's world", f"{step} leads out of it")
            step = os.path.dirname(step)
        return path

    def place(self, expanded: str) -> str:
        """Fill in `~`. Nothing is ever at a path with a name left in it, so that is refused."""
        if "${" in expanded or UNBRACED_NAME.match(expanded):
            raise Misuse(f"a known name, such as {self.EXAMPLE_NAMES}", expanded)
        return re.sub(r"^~(?=/|$)", lambda _: str(self.home), expanded)

    def processes(self) -> list[psutil.Process]:
        return processes.living_in(self.root, self._strangers)

    def close(self) -> None:
        """Undo everything but the files."""
        try:
            self.cleanup.close()
        finally:
            if not self.kept:
                processes.end_all_in(self.root, self._strangers)
