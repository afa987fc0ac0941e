"""Every git command is built here, so whatever started crew cannot steer it by its environment."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import msgspec

from groundcrew.foundation import names, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.recent import Recent

VERSION_COMMAND = ("git", "--version")
TIMEOUT_SECONDS = 120.0
MAX_OUTPUT_BYTES = 256_000_000

# These say how to reach a remote or find the user's config. The other GIT_* variables say where a
# repo is or how to read it, and are left over from whatever started crew, such as a git hook.
_INHERITED = re.compile(r"GIT_(SSH|SSL|HTTP|PROXY|LFS|ALLOW_PROTOCOL|EXEC_PATH|CONFIG_(?!PARAM))")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LANGUAGE": "en",
}
_SETTINGS = (
    # These often name scripts in the worktree.
    "core.hooksPath=/dev/null",
    "core.fsmonitor=",
    # These would let git miss a change.
    "core.untrackedCache=false",
    "core.ignoreStat=false",
    "core.checkStat=default",
    "core.trustctime=true",
    # Housekeeping is for the user's own commands to start.
    "gc.auto=0",
    "maintenance.auto=false",
    # A new worktree is moved into place.
    "worktree.useRelativePaths=false",
)

_configs: Recent[Mapping[str, str]] = Recent(seconds=5)


class GitError(CrewError):
    pass


class Git(msgspec.Struct, frozen=True):
    """Git, aimed at one repository."""

    cwd: Path
    variables: Mapping[str, str]
    settings: tuple[str, ...] = ()

    def attempt(
        self, *arguments: str | Path, stdin: bytes = b"", timeout: float = TIMEOUT_SECONDS
    ) -> process.Finished:
        try:
            return process.run(
                self.argv(*arguments),
                cwd=self.cwd,
                env=self.environment(),
                stdin=stdin,
                timeout=timeout,
                max_output=MAX_OUTPUT_BYTES,
            )
        except OSError as error:
            fix = " Install git." if error.filename == "git" else ""
            raise GitError(f"cannot run git in {self.cwd}: {error.strerror}.{fix}") from None

    def argv(self, *arguments: str | Path) -> list[str | Path]:
        options = [word for setting in _SETTINGS + self.settings for word in ("-c", setting)]
        return ["git", *options, *arguments]

    def environment(self) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or _INHERITED.match(name)
        }
        return {**inherited, **_VARIABLES, **self.variables}

    def run(self, *arguments: str | Path, stdin: bytes = b"") -> str:
        """Its output, in which a file name keeps every byte. Raises GitError."""
        finished = self.attempt(*arguments, stdin=stdin)
        if not finished.ok:
            raise GitError(f"git {arguments[0]} failed in {self.cwd}: {why_failed(finished)}")
        return os.fsdecode(finished.stdout)

    def fields(self, *arguments: str | Path) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.run(*arguments).split("\0")[:-1]

    def config(self, *options: str | Path) -> list[tuple[str, str]]:
        """Every key with its value, in the order in which git reads them."""
        entries = self.fields("config", *options, "--list", "-z")
        return [(key, value) for key, _, value in (entry.partition("\n") for entry in entries)]

    def with_variables(self, **variables: str) -> "Git":
        return Git(self.cwd, {**self.variables, **variables}, self.settings)


def why_failed(finished: process.Finished) -> str:
    if finished.cut_off:
        return "it timed out" if finished.cut_off == "time" else "it printed too much"
    return finished.complaint or f"exit status {finished.exit_code}"


def joined(paths: list[str]) -> bytes:
    """Input for a command that was given `-z --stdin`."""
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def readable(text: str) -> str:
    """Git's output as text that can be stored and shown, even where it was not UTF-8."""
    return os.fsencode(text).decode(errors="replace")


def in_clone(common: Path, clone: Path) -> Git:
    return Git(clone, {"GIT_DIR": str(common)})


def clone_lock(common: Path) -> Lock:
    """Held to add or remove a worktree or branch: git trips over one that is half there."""
    return Lock(f"clone-{names.file_stem(str(common))}")


def clone_config(common: Path) -> Mapping[str, str]:
    return _configs.get(common, lambda: dict(in_clone(common, common).config()))
