"""Lets the clone's hooks run in the sandbox. Git skips one that it cannot see, in silence."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.git import hooks
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.grants import machine
from groundcrew.sandbox.policy import Grant, is_within, lay_out, read

# In quotes, where it may have spaces, or bare.
_ABSOLUTE_PATH = re.compile(r"""(?<=['"])/[^'"\n$]+|(?<![\w$})./~])~?/[^\s'"`;|&()<>$]+""")
_SCRIPT_BYTES = 100_000
# Having said this, lefthook's script lets the commit through.
_LEFTHOOK_GIVES_UP = b"""echo "Can't find lefthook in PATH"\n"""


def copy_missing(private: PrivateRepo, folder: Path) -> None:
    """The clone's `hooks`, into the git `folder`. A link stays one, to find what lies beside it."""
    own = private.common / "hooks"
    for path in _entries(own):
        name, copy = f"hooks/{path}", folder / "hooks" / path
        if os.path.exists(copy) or untrusted.first_link(folder, os.path.dirname(name)):
            continue
        real = Path(os.path.realpath(own / path))
        if not real.is_relative_to(private.common):
            untrusted.link(folder, name, _in_worktree(private, real) or real)
        elif real.is_file():
            refusal = _LEFTHOOK_GIVES_UP.replace(b"\n", b"; exit 1\n")
            script = real.read_bytes().replace(_LEFTHOOK_GIVES_UP, refusal)
            untrusted.write(folder, name, script, mode=real.stat().st_mode & 0o777)


def grants(private: PrivateRepo) -> list[Grant]:
    """The hooks outside the worktree, and the programs that they name, as in a clone's `.venv`.

    Only the clone's copy of a script is read, which the user's own git would run.
    """
    elsewhere = hooks.folder_elsewhere(private.common, private.clone)
    folder = elsewhere or private.common / "hooks"
    scripts = {Path(os.path.realpath(folder / path)) for path in _entries(folder)}
    linked = [script for script in scripts if not script.is_relative_to(folder.resolve())]
    if in_tree := hooks.folder_in_tree(private.common):
        real = [hook.resolve() for hook in hooks.installed(private.clone / in_tree)]
        scripts.update(hook for hook in real if os.access(hook, os.X_OK))
        linked += [hook for hook in scripts.intersection(real) if not _in_worktree(private, hook)]
    config = git.clone_config(private.common)
    commands = [config[f"{hook}.command"] for hook in git.config_hooks(private.common)]
    granted = read(elsewhere) if elsewhere and elsewhere.is_dir() else []
    granted += needs(sorted(scripts), commands, linked)
    workspaces = str(private.workspaces)
    # By their real paths, and none inside another, so that a running sandbox can take them too.
    layout = lay_out(granted)
    outermost = (path for path in layout.grants if not layout.above(path))
    return read(
        *(p for p in outermost if not is_within(p, workspaces) and not is_within(workspaces, p))
    )


def needs(scripts: list[Path], commands: list[str], linked: list[Path]) -> list[Grant]:
    """What lets the user's scripts and shell commands start the programs that they name."""
    texts = (os.fsdecode(untrusted.read(script, limit=_SCRIPT_BYTES) or b"") for script in scripts)
    named = (path for text in (*texts, *commands) for path in _programs_named(text))
    paths = dict.fromkeys([*map(str, linked), *named])
    return [grant for path in paths for grant in machine.program(path)]


def _programs_named(text: str) -> Iterator[str]:
    for path in map(os.path.expanduser, _ABSOLUTE_PATH.findall(text.replace("$HOME/", "~/"))):
        if os.path.isfile(path) and os.access(path, os.X_OK):
            yield path


def _entries(folder: Path) -> list[str]:
    found = untrusted.files_below(folder) if hooks.installed(folder) else []
    return [path for path in found if not path.endswith(".sample") and (folder / path).exists()]


def _in_worktree(private: PrivateRepo, real: Path) -> Path | None:
    """The worktree's own copy of a file of the clone."""
    clone = private.clone.resolve()
    if not real.is_relative_to(clone) or real.is_relative_to(private.common):
        return None
    own = private.worktree / real.relative_to(clone)
    return own if os.path.exists(own) else None
