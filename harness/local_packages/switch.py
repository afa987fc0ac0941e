"""Moving an app to a set of local builds, or to none: plan everything, then write and install."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ..world.files import read_if_there
from . import node
from .archives import PACKS, Archive, is_copy
from .errors import LocalPackagesError
from .installer import Installer
from .packs_folder import PacksFolder, write
from .uv import Uv


class _Plan(msgspec.Struct):
    installer: Installer
    archives: list[Archive]
    #: The manifest and the lock file without any local build.
    plain: bytes
    plain_lock: bytes | None
    manifest: bytes

    def write(self) -> None:
        write(self.installer.manifest, self.manifest)
        # Starting from the user's own lock file brings back the very versions that they had.
        write(self.installer.lock, self.plain_lock)

    def install(self) -> None:
        self.installer.install(self.plain, self.archives)

    def originals(self) -> dict[Path, bytes | None]:
        return {self.installer.manifest: self.plain, self.installer.lock: self.plain_lock}


def installers_of(app: Path) -> list[Installer]:
    makers = {"pyproject.toml": Uv, "package.json": node.installer_for}
    found = [make(app / name) for name, make in makers.items() if (app / name).is_file()]
    if not found:
        raise LocalPackagesError(
            f"{app} has no pyproject.toml or package.json. Run this command in the app's folder."
        )
    return found


def switch_on(
    installers: Sequence[Installer], packs: PacksFolder, archives: Sequence[Archive]
) -> None:
    """Install the archives in place of any from before. A failure puts every file back."""
    plans = _plan(installers, packs, archives)
    originals = {path: old for plan in plans for path, old in plan.originals().items()}
    before = {path: read_if_there(path) for path in (*originals, packs.originals)}
    copies_before = packs.copies()
    try:
        packs.add(archives)
        for plan in plans:
            plan.write()
        packs.remember(originals)  # Now too, in case we are killed during the install.
        for plan in plans:
            plan.install()
        packs.remember(originals)
    except BaseException as error:
        for path, content in before.items():
            write(path, content)
        packs.keep_only(copies_before)
        error.add_note(
            f"The manifest, the lock file and {PACKS}/ are as they were. "
            f"If the install got half way, run {_commands(plans)}."
        )
        raise
    packs.keep_only({archive.copy.parent.name for archive in archives})


def switch_off(installers: Sequence[Installer], packs: PacksFolder) -> bool:
    """Go back to the published packages, and say whether there was anything to undo."""
    plans = _plan(installers, packs, [])
    for plan in plans:
        plan.write()
    try:
        for plan in plans:
            plan.install()
    except LocalPackagesError as error:
        # The overrides stay off, so that being offline traps nobody. `.packs/` is what tells the
        # next run that local builds may still be installed.
        packs.add([])
        packs.remember({path: old for plan in plans for path, old in plan.originals().items()})
        error.add_note("The overrides are removed. To finish, mend that and run --off again.")
        raise
    packs.keep_only([])
    return bool(plans)


def _plan(
    installers: Sequence[Installer], packs: PacksFolder, every: Sequence[Archive]
) -> list[_Plan]:
    packs.check()
    plans = []
    for installer in installers:
        archives = [archive for archive in every if archive.kind == installer.kind]
        plain = installer.switched_off(packs.original(installer.manifest) or b"")
        was_on = plain != installer.manifest.read_bytes() or packs.remembers(installer.manifest)
        # git can put every file back, and leave a local build installed.
        if archives or was_on or any(is_copy(at) for _, at in installer.origins() or ()):
            installer.check()
            manifest = installer.switched_on(plain, archives) if archives else plain
            plans.append(
                _Plan(installer, archives, plain, packs.original(installer.lock), manifest)
            )
    return plans


def _commands(plans: Sequence[_Plan]) -> str:
    return " and ".join(f"`{shlex.join(plan.installer.command)}`" for plan in plans)
