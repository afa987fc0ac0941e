"""The user's settings for package managers, without the passwords and tokens among them."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from groundcrew.foundation import places
from groundcrew.foundation.text import without_logins

CARGO_HOME = ".cache/cargo"

# Variables that name an index.
VARIABLES = re.compile(
    r"(PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_)?INDEX|(?i:npm_config_registry)|GOPROXY"
    r"|YARN_(REGISTRY|NPM_REGISTRY_SERVER)|COREPACK_NPM_REGISTRY"
    r"|CARGO_REGISTRIES_\w+_INDEX|MVNW_REPOURL"
)

_PNPM = ".config/pnpm/rc"
_GO = "Library/Application Support/go/env" if sys.platform == "darwin" else ".config/go/env"
# A proxy of the user's would take the place of the sandbox's, and a cache is out of its reach.
_LEFT_OUT = re.compile(
    r"(?im)^(?:[^=\n]*(auth|token|password|username|proxy)[\w-]*|.*\bkey"
    r"|[ \t]*(cache|(cache|store)[-_]dir))\s*(=|: ).*$"
)
_YARN_KEPT = re.compile(r'(?m)^("?(@[\w.-]+:)?registry"? |npmRegistryServer:).*\n?')
_GO_KEPT = re.compile(r"(?m)^GO(PROXY|NOPROXY|SUMDB|NOSUMDB|PRIVATE|FLAGS|TOOLCHAIN)=.*\n?")
_CARGO_KEPT = ("index", "registry", "replace-with", "protocol")
_MAVEN_KEPT = ("mirrors", "profiles", "activeProfiles", "pluginGroups")
_INDEX_SETTING = re.compile(
    r'(?im)^[\s\w@:."<-]*(registry|index|url)[\w"-]*\s*[=:>"].*(\n[ \t]+\S.*)*'
)


def copies(home: str) -> dict[str, str]:
    """Their texts, by their paths in a private home that is seen at `home`."""
    texts = dict(_texts())
    # Left to itself, pnpm makes a store in any worktree that it cannot link to from home.
    store = f"{home}/.cache/pnpm/store"
    texts[_PNPM] = f"{texts.get(_PNPM, '')}\nstore-dir={store}\n"
    texts[".config/pnpm/config.yaml"] = f"storeDir: {json.dumps(store)}\n"
    return texts


def index_settings() -> str:
    """The lines and variables that name an index."""
    texts = [*(text for _, text in _texts()), _without_secrets(read(Path("/etc/pip.conf")))]
    lines = [found[0] for text in texts for found in _INDEX_SETTING.finditer(text)]
    return "\n".join(lines + [v for name, v in os.environ.items() if VARIABLES.fullmatch(name)])


def users_cargo_home() -> Path:
    return Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")


def read(file: Path) -> str:
    with suppress(OSError):
        return without_logins(file.read_text(encoding="utf-8-sig", errors="replace"))
    return ""


def for_maven(text: str) -> str:
    """Its servers and properties hold passwords, and a blocked mirror is no index."""
    from xml.etree import ElementTree

    try:
        settings = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError:
        return ""
    for element in settings.iter():
        element.tag, element.text, element.tail = _plain(element.tag), _trim(element.text), ""
    kept = ElementTree.Element("settings")
    kept.extend(part for part in settings if part.tag in _MAVEN_KEPT)
    for element in list(kept.iter()):
        element[:] = [
            e for e in element if e.tag != "properties" and e.findtext("blocked") != "true"
        ]
    return ElementTree.tostring(kept, encoding="unicode").replace("><", ">\n<")


def _plain(tag: str) -> str:
    return tag.rpartition("}")[2]


def _trim(text: str | None) -> str:
    return (text or "").strip()


def _texts() -> Iterator[tuple[str, str]]:
    """Each with its path in a private home."""
    home, config, cargo = Path.home(), places.config_home().parent, users_cargo_home()
    mac = home / "Library/Application Support"
    pip = [config / "pip/pip.conf", mac / "pip/pip.conf", home / ".pip/pip.conf"]
    known: dict[str, tuple[list[Path], Callable[[str], str]]] = {
        ".npmrc": (_chosen("NPM_CONFIG_USERCONFIG") or [home / ".npmrc"], _without_secrets),
        _PNPM: ([config / "pnpm/rc", home / "Library/Preferences/pnpm/rc"], _without_secrets),
        ".yarnrc": ([home / ".yarnrc"], _only(_YARN_KEPT)),
        ".yarnrc.yml": ([home / ".yarnrc.yml"], _only(_YARN_KEPT)),
        ".pip/pip.conf": (_chosen("PIP_CONFIG_FILE") or pip, _without_secrets),
        ".config/uv/uv.toml": (
            _chosen("UV_CONFIG_FILE") or [config / "uv/uv.toml"],
            _without_secrets,
        ),
        _GO: (_chosen("GOENV") or [config / "go/env", mac / "go/env"], _only(_GO_KEPT)),
        f"{CARGO_HOME}/config.toml": ([cargo / "config", cargo / "config.toml"], _for_cargo),
        ".m2/settings.xml": ([home / ".m2/settings.xml"], for_maven),
    }
    for path, (candidates, clean) in known.items():
        file = next(filter(os.path.isfile, candidates), None)
        if file and (text := clean(read(file))):
            yield path, text


def _chosen(variable: str) -> list[Path]:
    return [Path(os.environ[variable])] if os.environ.get(variable) else []


def _without_secrets(text: str) -> str:
    return _LEFT_OUT.sub("", text)


def _only(lines: re.Pattern[str]) -> Callable[[str], str]:
    return lambda text: "".join(found[0] for found in lines.finditer(text))


def _for_cargo(text: str) -> str:
    """Its registries alone: the rest names tokens, and programs and folders that are not shown."""
    import tomllib

    with suppress(tomllib.TOMLDecodeError, AttributeError):  # cargo would not read it either
        settings = tomllib.loads(text)
        return "".join(
            f"{kind}.{json.dumps(name)}.{key} = {json.dumps(value, ensure_ascii=False)}\n"
            for kind in ("registries", "source")
            for name, entry in settings.get(kind, {}).items()
            for key, value in entry.items()
            if key in _CARGO_KEPT and _is_remote(settings, entry)
        )
    return ""


def _is_remote(settings: dict[str, Any], source: dict[str, str]) -> bool:
    """A vendored folder of the user's cannot stand in for a registry in the sandbox."""
    replacement = settings.get("source", {}).get(source.get("replace-with"), {})
    return not {"directory", "local-registry"} & replacement.keys()
