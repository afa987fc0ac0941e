"""The user's settings for package managers, without the passwords and tokens among them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import files, places

# Variables that name an index.
VARIABLES = re.compile(
    r"(PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_)?INDEX|(?i:npm_config_registry)|GOPROXY"
    r"|YARN_(REGISTRY|NPM_REGISTRY_SERVER)|COREPACK_NPM_REGISTRY"
)

# A proxy of the user's would take the place of the sandbox's.
_LEFT_OUT = re.compile(
    r"(?im)^(?:[^=\n]*(auth|token|password|username|proxy)[\w-]*|.*\bkey)\s*(=|: ).*$"
)
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/\s]*@")
_INDEX_SETTING = re.compile(r"(?im)^[\s\w@:.-]*(registry|index|url)[\w-]*\s*[=:].*(\n[ \t]+\S.*)*")


def copy_to(folder: Path) -> dict[str, str]:
    """Returns the variables that point each manager to its copy."""
    variables = {}
    for variable, file in _files():
        if text := _read(file):
            copy = folder / f"{variable.lower()}{file.suffix}"
            files.write_atomically(copy, text.encode(), durable=False)
            variables[variable] = str(copy)
    return variables


def index_settings() -> str:
    """The lines and variables that name an index."""
    texts = [*(_read(file) for _, file in _files()), _read(Path("/etc/pip.conf"))]
    lines = [found[0] for text in texts for found in _INDEX_SETTING.finditer(text)]
    return "\n".join(lines + [v for name, v in os.environ.items() if VARIABLES.fullmatch(name)])


def without_logins(text: str) -> str:
    return _LOGIN_IN_URL.sub("", text)


def _files() -> Iterator[tuple[str, Path]]:
    home, config = Path.home(), places.config_home().parent
    usual = {
        "NPM_CONFIG_USERCONFIG": [home / ".npmrc"],
        "PIP_CONFIG_FILE": [
            config / "pip/pip.conf",
            home / "Library/Application Support/pip/pip.conf",
            home / ".pip/pip.conf",
        ],
        "UV_CONFIG_FILE": [config / "uv/uv.toml"],
    }
    for variable, places_to_look in usual.items():
        chosen = os.environ.get(variable)
        for file in [Path(chosen)] if chosen else places_to_look:
            if file.is_file():
                yield variable, file
                break


def _read(file: Path) -> str:
    with suppress(OSError):
        text = without_logins(file.read_text(encoding="utf-8-sig", errors="replace"))
        return _LEFT_OUT.sub("", text)
    return ""
