"""Signs a commit or a tag with the user's key, calling the program that their own git would."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.recent import Recent
from groundcrew.git import agents_repos

# By `gpg.format`.
PROGRAMS = {"openpgp": "gpg", "x509": "gpgsm", "ssh": "ssh-keygen"}
CANNOT_SIGN = "commit.gpgSign is on, but crew cannot sign"

_OBJECT = re.compile(
    rb"tree [0-9a-f]{40,64}\n(parent [0-9a-f]{40,64}\n)*author .+\ncommitter .+\n"
    rb"|object [0-9a-f]{40,64}\ntype [a-z]+\ntag .+\ntagger .+\n"
)
_TRIAL = b"tree %s\nauthor crew <> 0 +0000\ncommitter crew <> 0 +0000\n\nA trial\n" % (b"0" * 40)
# Long enough to touch a key, or to answer a window that asks for its passphrase.
_SECONDS, _TRIAL_SECONDS = 60, 20
# With these, gpg would ask for a passphrase on a terminal that is in other use.
_TERMINAL = ("GPG_TTY", "TERM")

_trials: Recent[str | None] = Recent(seconds=30)


def signs_commits(config: Mapping[str, str]) -> bool:
    return _is_true(config.get("commit.gpgsign", ""))


def sign(
    users: git.Git, config: Mapping[str, str], payload: bytes, seconds: float = _SECONDS
) -> process.Finished:
    """The signature is its stdout, and gpg's status lines are in its stderr."""
    if not _OBJECT.match(payload):
        raise CrewError("your key signs only commits and tags for the sandbox.")
    wishes = (config.get(key, "") for key in ("commit.gpgsign", "tag.gpgsign"))
    if not ("user.signingkey" in config or any(map(_is_true, wishes))):
        raise CrewError("your git is not set up to sign. Set user.signingKey outside the sandbox.")
    kind = config.get("gpg.format", "openpgp")
    if kind not in PROGRAMS:
        raise CrewError(f'gpg.format is "{kind}". Make it one of {", ".join(PROGRAMS)}.')
    keys = (f"gpg.{kind}.program", *(["gpg.program"] if kind == "openpgp" else []))
    program = next((config[key] for key in keys if key in config), PROGRAMS[kind])

    def run(*argv: str | Path, stdin: bytes = b"") -> process.Finished:
        env = {name: value for name, value in os.environ.items() if name not in _TERMINAL}
        command = [os.path.expanduser(argv[0]), *argv[1:]]
        try:
            finished = process.run(command, cwd=users.cwd, env=env, stdin=stdin, timeout=seconds)
        except OSError as error:
            raise CrewError(f"cannot run {argv[0]}: {error.strerror}.") from None
        if not finished.ok:
            said = (line for line in git.why_failed(finished).splitlines() if line[:7] != "[GNUPG:")
            raise CrewError(f"{argv[0]} failed: {' '.join(said).rstrip('.')}.")
        return finished

    key = config.get("user.signingkey")
    if kind != "ssh":
        key = key or users.run("var", "GIT_COMMITTER_IDENT").rpartition(">")[0] + ">"
        return run(program, "--status-fd=2", "-bsau", key, stdin=payload)
    if not key and (command := config.get("gpg.ssh.defaultkeycommand")):
        key = os.fsdecode(run(*shlex.split(command)).stdout).partition("\n")[0]
    if not key:
        raise CrewError("user.signingKey is not set.")
    with agents_repos.scratch_folder() as scratch:
        (scratch / "object").write_bytes(payload)
        run(program, "-Y", "sign", "-n", "git", "-f", _key_file(key, scratch), scratch / "object")
        return process.Finished(0, (scratch / "object.sig").read_bytes(), b"")


def problem(common: Path, clone: Path) -> str | None:
    """Why the commits of a user who signs could not be signed just now. It really signs."""

    def trial() -> str | None:
        try:
            sign(git.in_clone(common, clone), config, _TRIAL, _TRIAL_SECONDS)
        except (CrewError, OSError) as error:
            return (
                f"{CANNOT_SIGN}: {error} Unlock your key in "
                "ssh-agent or gpg-agent, or run `git config commit.gpgSign false` in the clone"
            )
        return None

    config = git.clone_config(common)
    return _trials.get(common, trial)


def _key_file(key: str, scratch: Path) -> Path:
    if not key.startswith(("key::", "ssh-")):
        return Path(key).expanduser()
    (scratch / "key.pub").write_bytes(os.fsencode(key.removeprefix("key::")))
    return scratch / "key.pub"


def _is_true(value: str) -> bool:
    return value.lower() not in ("", "0", "false", "no", "off")
