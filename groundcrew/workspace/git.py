"""Runs git so that neither crew's environment nor anything an agent wrote can steer it.

Git is always told its folders, so it never reads a worktree's `.git` file, and it reads no config
but the user's own and the clone's.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from groundcrew import names, places, process, untrusted
from groundcrew.errors import CrewError
from groundcrew.locks import Lock
from groundcrew.workspace.recent import Recent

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
# Filters that are known not to run anything from the worktree that they work in.
_TRUSTED_FILTER = re.compile(r"\"?(/\S*/)?git-(lfs|crypt)\"? [\w %-]+")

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
        options = [word for setting in _SETTINGS + self.settings for word in ("-c", setting)]
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or _INHERITED.match(name)
        }
        try:
            return process.run(
                ["git", *options, *arguments],
                cwd=self.cwd,
                env={**inherited, **_VARIABLES, **self.variables},
                stdin=stdin,
                timeout=timeout,
                max_output=MAX_OUTPUT_BYTES,
            )
        except OSError as error:
            fix = " Install git." if error.filename == "git" else ""
            raise GitError(f"cannot run git in {self.cwd}: {error.strerror}.{fix}") from None

    def run(self, *arguments: str | Path, stdin: bytes = b"") -> str:
        """Its output, in which a file name keeps every byte. Raises GitError."""
        finished = self.attempt(*arguments, stdin=stdin)
        if not finished.ok:
            raise GitError(f"git {arguments[0]} failed in {self.cwd}: {why_failed(finished)}")
        return os.fsdecode(finished.stdout)

    def fields(self, *arguments: str | Path, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return self.run(*arguments, stdin=stdin).split("\0")[:-1]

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


def refuse_linked_ref(common: Path, ref: str) -> None:
    """Git would follow a link that an agent left among the refs or their logs, and write there."""
    untrusted.refuse_links(common, ref)
    untrusted.refuse_links(common, f"logs/{ref}")


def in_new_worktree(common: Path, private: Path, worktree: Path) -> Git:
    """With all of the user's filters: only for files that no agent has had a hand in."""
    folders = {"GIT_COMMON_DIR": common, "GIT_DIR": private, "GIT_WORK_TREE": worktree}
    return Git(worktree, {name: str(path) for name, path in folders.items()})


def without_filters(git: Git, common: Path) -> Git:
    """`.gitattributes` picks the filters, and one like `./scripts/clean` is the agent's code."""
    drivers = {
        key.rpartition(".")[0]
        for key, command in clone_config(common).items()
        if key.startswith("filter.") and key.endswith((".clean", ".smudge", ".process"))
        if not _TRUSTED_FILTER.fullmatch(command)
    }
    keys = ("clean=", "smudge=", "process=", "required=false")
    return Git(git.cwd, git.variables, tuple(f"{name}.{key}" for name in drivers for key in keys))


@contextmanager
def in_worktree(common: Path, private: Path, worktree: Path) -> Iterator[Git]:
    """For looking at a worktree that an agent has had."""
    git = without_filters(in_new_worktree(common, private, worktree), common)
    if "extensions.worktreeconfig" not in clone_config(common):
        yield git
        return
    with _without_config(private) as stand_in:
        (stand_in / "commondir").write_bytes(os.fsencode(common))
        yield git.with_variables(GIT_DIR=str(stand_in))


@contextmanager
def in_nested_repo(common: Path, folder: Path, checkout: Path) -> Iterator[Git]:
    """For looking at a submodule, or any other repo whose whole git `folder` is an agent's."""
    with _without_config(folder) as stand_in:
        git = Git(checkout, {"GIT_DIR": str(stand_in), "GIT_WORK_TREE": str(checkout)})
        yield without_filters(git, common)


@contextmanager
def _without_config(folder: Path) -> Iterator[Path]:
    """A git folder that links to another's contents, but not to its settings."""
    borrowed = ("objects", "refs", "packed-refs", "reftable", "shallow", "index", "info")
    with scratch_folder() as stand_in:
        (stand_in / "HEAD").write_bytes(untrusted.read(folder / "HEAD") or b"")
        for name in os.listdir(folder):
            if name in borrowed or name.startswith("sharedindex."):
                (stand_in / name).symlink_to(folder / name)
        yield stand_in


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the state folder, since no confined agent can see that."""
    folder = places.state_home() / "scratch" / os.urandom(6).hex()
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        untrusted.delete(folder)


def clone_config(common: Path) -> Mapping[str, str]:
    def read() -> Mapping[str, str]:
        entries = in_clone(common, common).fields("config", "--list", "-z")
        return {key: value for key, _, value in (entry.partition("\n") for entry in entries)}

    return _configs.get(common, read)
