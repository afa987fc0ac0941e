"""The registries that cargo uses without being told, and the hosts that serve their crates."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import process
from groundcrew.sandbox.grants import package_settings

_PROJECT = '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\npath = "a"\n[dependencies]\nb = "1"\n'
_INDEX_FOLDER = re.compile(rb"registry/index/index\.([a-z0-9.-]+)-[0-9a-f]{16}/")
_DOWNLOADS = re.compile(r'"dl"\s*:\s*"([^"]+)"')


def default(cargo: str, timeout: float) -> list[str]:
    """No command prints it, but the log names its folder. Its crates are on a host beside it."""
    with suppress(OSError), tempfile.TemporaryDirectory() as folder:
        Path(folder, "Cargo.toml").write_text(_PROJECT)
        variables = {"CARGO_HOME": folder, "CARGO_LOG": "debug", "RUSTUP_AUTO_INSTALL": "0"}
        argv = [cargo, "fetch", "--offline", "--manifest-path", f"{folder}/Cargo.toml"]
        asked = process.run(argv, cwd=Path("/"), env=os.environ | variables, timeout=timeout)
        if found := _INDEX_FOLDER.search(asked.stderr):
            return [f"{name}.{found[1].decode()}" for name in ("index", "static")]
    return []


def downloads() -> str:
    """Where each registry that the user's cargo has used says that its crates are."""
    notes = package_settings.users_cargo_home().glob("registry/index/*/config.json")
    return "\n".join(
        url for note in notes for url in _DOWNLOADS.findall(package_settings.read(note))
    )
