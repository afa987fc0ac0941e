"""Every git command is built here, so whatever started crew cannot steer it by its environment."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from groundcrew.foundation import names, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.recent import Recent
from groundcrew.git import config_file

VERSION_COMMAND = ("git", "--version")
TIMEOUT_SECONDS = 120.0
MAX_OUTPUT_BYTES = 256_000_000
OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# For what crew itself commits or writes in a reflog, whether or not the user has a name.
AS_CREW = {
    f"GIT_{role}_{part}": "crew" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}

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
    # For hooks that are set in config. Git 2.54 heeds only their names, which `argv` adds.
    "hook.reference-transaction.enabled=false",
    "hook.post-index-change.enabled=false",
    "hook.post-checkout.enabled=false",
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
_programs: Recent[Path] = Recent(seconds=60)


class GitError(CrewError):
    pass


class Git(msgspec.Struct, frozen=True):
    """Git, aimed at one repository."""

    cwd: Path
    variables: Mapping[str, str]
    settings: tuple[str, ...] = ()
    # The git folder of the clone whose config applies.
    common: Path | None = None
    # What goes before git to confine it.
    sandbox: tuple[str, ...] = ()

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
        hooks = (f"{hook}.enabled=false" for hook in config_hooks(self.common))
        settings = (*_SETTINGS, *hooks, *self.settings)
        options = [word for setting in settings for word in ("-c", setting)]
        command: list[str | Path] = ["git", *options, *arguments]
        if not self.sandbox:
            return command
        # Nothing else of this process's environment, which may hold secrets, goes in with it.
        variables = (f"{name}={value}" for name, value in {**_VARIABLES, **self.variables}.items())
        return ["/usr/bin/env", "-i", *variables, *self.sandbox, *command]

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
        parts = (entry.partition("\n") for entry in entries)
        return [(key, value if has_value else "true") for key, has_value, value in parts]

    def resolve(self, *revisions: str) -> list[str | None]:
        """The object that each names, if any."""
        asked = os.fsencode("".join(f"{revision}\n" for revision in revisions))
        answers = self.run("cat-file", "--batch-check=%(objectname)", stdin=asked).splitlines()
        return [None if " " in answer else answer for answer in answers]

    def contains(self, tip: str, commit: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", commit, tip).ok

    def default_branch_at(self, remote: str) -> str | None:
        """The whole ref, as the remote says now. None if it names none; raises if it fails."""
        listing = self.run("ls-remote", "--symref", "--", remote, "HEAD")
        found = re.search(r"^ref: (\S+)\tHEAD$", listing, re.MULTILINE)
        return found[1] if found else None

    def update_refs(self, commands: Iterable[str], *options: str) -> None:
        """All of them or none. Each is a line for `update-ref --stdin`.

        One that ends in a space has an empty old value, so the ref must not exist yet.
        """
        if lines := "".join(f"{command}\n" for command in commands):
            self.run("update-ref", *options, "--no-deref", "--stdin", stdin=os.fsencode(lines))

    def delete_refs(self, prefix: str) -> None:
        self.update_refs(
            self.run("for-each-ref", "--format=delete %(refname)", prefix).splitlines()
        )

    def with_variables(self, **variables: str) -> "Git":
        return msgspec.structs.replace(self, variables={**self.variables, **variables})

    def with_settings(self, *settings: str) -> "Git":
        return msgspec.structs.replace(self, settings=(*self.settings, *settings))

    def with_objects_of(self, *folders: Path) -> "Git":
        """It reads these object folders too. Quoted, since a path may have a colon."""
        quoted = (config_file.quoted(str(folder)) for folder in folders)
        return self.with_variables(GIT_ALTERNATE_OBJECT_DIRECTORIES=":".join(quoted))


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


def init(folder: Path, object_format: str | None, branch: str = "main") -> None:
    """Makes an empty git folder, with refs as plain files, whatever the user's defaults."""
    options = (f"--object-format={object_format or 'sha1'}", f"--initial-branch={branch}")
    plain = Git(Path("/"), {"GIT_DEFAULT_REF_FORMAT": "files"})
    plain.run("init", "--quiet", "--bare", "--template=", *options, folder)


def programs_folder() -> Path:
    """Where git keeps its helpers."""
    return _programs.get((), lambda: Path(Git(Path("/"), {}).run("--exec-path").rstrip("\n")))


def in_clone(common: Path, clone: Path) -> Git:
    return Git(clone, {"GIT_DIR": str(common)}, common=common)


def clone_lock(common: Path) -> Lock:
    """Held to add or remove a worktree or branch: git trips over one that is half there."""
    return Lock(f"clone-{names.file_stem(str(common))}", lasting=True)


def clone_config(common: Path) -> Mapping[str, str]:
    """As the user's git has it. Crew's own settings, which git lists last, are left out."""
    clone = Git(common, {"GIT_DIR": str(common)})
    return _configs.get(common, lambda: dict(clone.config()[: -len(_SETTINGS)]))


def config_hooks(common: Path | None) -> list[str]:
    """The sections, such as `hook.lint`, that set a hook. `core.hooksPath` does not stop these."""
    keys = (key.rpartition(".") for key in (clone_config(common) if common else ()))
    return [section for section, _, name in keys if section[:5] == "hook." and name == "command"]
