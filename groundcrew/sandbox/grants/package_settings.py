"""The user's settings for package managers, without the passwords and tokens among them."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import places

CARGO_HOME = ".cache/cargo"
_PNPM = ".config/pnpm/rc"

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


def copies(home: str) -> dict[str, str]:
    """Their texts, by their paths in a private home that is seen at `home`."""
    texts = {path: text for path, file in _files() if (text := _read(file))}
    # Left to itself, pnpm makes a store in any worktree that it cannot link to from home.
    store = f"{home}/.cache/pnpm/store"
    texts[_PNPM] = f"{texts.get(_PNPM, '')}\nstore-dir={store}\n"
    texts[".config/pnpm/config.yaml"] = f"storeDir: {json.dumps(store)}\n"
    return texts


def index_settings() -> str:
    """The lines and variables that name an index."""
    texts = [*(_read(file) for _, file in _files()), _read(Path("/etc/pip.conf"))]
    lines = [found[0] for text in texts for found in _INDEX_SETTING.finditer(text)]
    return "\n".join(lines + [v for name, v in os.environ.items() if VARIABLES.fullmatch(name)])


def without_logins(text: str) -> str:
    return _LOGIN_IN_URL.sub("", text)


def _files() -> Iterator[tuple[str, Path]]:
    """Each with its path in a private home."""
    home, config = Path.home(), places.config_home().parent
    mac = home / "Library/Application Support"
    places_to_look = {
        ".npmrc": _chosen("NPM_CONFIG_USERCONFIG") or [home / ".npmrc"],
        _PNPM: [config / "pnpm/rc", home / "Library/Preferences/pnpm/rc"],
        ".pip/pip.conf": _chosen("PIP_CONFIG_FILE")
        or [config / "pip/pip.conf", mac / "pip/pip.conf", home / ".pip/pip.conf"],
        ".config/uv/uv.toml": _chosen("UV_CONFIG_FILE") or [config / "uv/uv.toml"],
    }
    for path, candidates in places_to_look.items():
        if file := next(filter(Path.is_file, candidates), None):
            yield path, file


def _chosen(variable: str) -> list[Path]:
    return [Path(os.environ[variable])] if os.environ.get(variable) else []


def _read(file: Path) -> str:
    with suppress(OSError):
        text = without_logins(file.read_text(encoding="utf-8-sig", errors="replace"))
        return _LEFT_OUT.sub("", text)
    return ""
