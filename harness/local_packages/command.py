"""The command line of `crewspec local-packages`, and what it prints."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .archives import PACKS, Archive, find
from .errors import LocalPackagesError
from .installer import Installer
from .packs_folder import PacksFolder
from .switch import installers_of, switch_off, switch_on


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec local-packages",
        description="Make the app in the current folder install from packages that you built: "
        "wheels for a uv project, .tgz files for a package.json.",
        epilog="example: crewspec local-packages ../library/dist",
    )
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="holds the builds")
    choice.add_argument("--off", action="store_true", help="go back to the published packages")
    arguments = parser.parse_args(argv)
    try:
        return _off(Path.cwd()) if arguments.off else _on(Path.cwd(), arguments.folder)
    except (LocalPackagesError, OSError) as error:
        for line in (*str(error).split("\n"), *getattr(error, "__notes__", ())):
            print(_printable(line), file=sys.stderr)
        return 1


def _on(app: Path, folder: Path) -> int:
    installers = installers_of(app)
    archives, others = find(folder, app, [installer.kind for installer in installers])
    for path in others:
        skipped = f"Skipped {path}: not a kind of package that this app installs."
        print(_printable(skipped), flush=True)
    switch_on(installers, PacksFolder(app), archives)
    complete = [_report(installer, archives) for installer in installers]
    print("Before you commit, undo this with: crewspec local-packages --off")
    return 0 if all(complete) else 1


def _off(app: Path) -> int:
    if switch_off(installers_of(app), PacksFolder(app)):
        print(f"Removed the overrides and {PACKS}/, and installed again.")
    else:
        print("This app uses no local packages.")
    return 0


def _report(installer: Installer, every: Sequence[Archive]) -> bool:
    """Say what became of each archive, and return whether no other copy is installed."""
    archives = [archive for archive in every if archive.kind == installer.kind]
    origins = installer.origins() if archives else None
    complete = True
    for archive in archives:
        local = [str(archive.copy) in at for name, at in origins or () if name == archive.name]
        if origins is None:
            outcome = f"overridden with {archive.copy}"
        elif not local:
            outcome = "not installed, because nothing that was installed needs it"
        elif all(local):
            outcome = f"installed from {archive.copy}"
        else:
            outcome = "ANOTHER COPY is installed; is it bundled, or needed only by an extra?"
            complete = False
        print(_printable(f"{archive.name} {archive.version}: {outcome}"))
    return complete


def _printable(text: str) -> str:
    """Names come from files and archives, and must not drive the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
