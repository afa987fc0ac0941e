"""Shows read-only layers through a private home, with Linux's overlay file system.

Bubblewrap can mount one itself only from 0.11 on, and not without flushing the disk at its end.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from groundcrew.foundation import places, process, untrusted
from groundcrew.sandbox import inside

_WITH_POWERS = ("--unshare-user", "--cap-add", "ALL", "--die-with-parent", "--dev-bind", "/", "/")


def command(bwrap: str, home: Path, layers: Sequence[str]) -> list[str]:
    """What goes before the sandbox's own command. The first layer hides those after it."""
    work = places.beside_home(home) / "work"
    untrusted.delete(work)  # a volatile mount leaves a mark there that refuses the next
    work.mkdir(mode=0o700, parents=True)
    mount = [*inside.command("overlay"), str(home), str(work), *layers, "--"]
    return [bwrap, *_WITH_POWERS, "--chdir", "/", "--", *mount]


def works_in(bwrap: str, folders: Sequence[Path], seconds: float) -> bool:
    """It takes Linux 5.11, and a file system that is neither remote nor itself an overlay."""
    for folder in folders:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in {folder.stat().st_dev: folder for folder in folders}.values():
        trial = folder / f"trial-{os.urandom(4).hex()}"
        try:
            for name in ("home", "layer"):
                (trial / name).mkdir(parents=True)
            argv = command(bwrap, trial / "home", [str(trial / "layer")])
            if not process.run(argv, env={}, timeout=seconds).ok:
                return False
        finally:
            untrusted.delete(trial)
    return True
