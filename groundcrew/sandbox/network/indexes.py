"""The package indexes that the user's own package managers say they use.

Asking takes a second or two, so it is put off until a sandbox wants a host that nothing else
allows, and the answer is kept until a manager or its settings change.
"""

import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import files, places, process
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.parallel import map_parallel
from groundcrew.sandbox.grants import package_settings
from groundcrew.sandbox.network import cargo_indexes, hosts, java_indexes

KEPT_FOR_SECONDS = 24 * 3600
_TIMEOUT_SECONDS = 30

# pip prints neither its default index nor the host that serves that index's files, but it knows
# both; every Python comes with a copy of it, so this answers for uv and poetry too.
_ASK_PIP = """
import glob, sys, sysconfig
bundled = sysconfig.get_path("stdlib") + "/ensurepip/_bundled"
for folder in (bundled, sysconfig.get_config_var("WHEEL_PKG_DIR")):
    sys.path += glob.glob(f"{folder}/pip-*.whl")
from pip._internal.models.index import PyPI
print(PyPI.simple_url, "https://" + PyPI.file_storage_domain)
"""
_QUESTIONS = (
    (sys.executable, "-I", "-c", _ASK_PIP),
    ("npm", "config", "get", "registry"),
    ("pnpm", "config", "get", "registry"),
    ("yarn", "config", "get", "registry"),
    ("yarn", "config", "get", "npmRegistryServer"),
    ("go", "env", "GOPROXY"),
    ("go", "env", "GOSUMDB"),
    ("gem", "sources", "--list"),
)
_URL = re.compile(r"https?://[^\s,|\"'<)]+")
_BARE_HOST = re.compile(r"(?m)^(?=[a-z0-9-]+(\.[a-z0-9-]+)+$)")


class _Answer(msgspec.Struct):
    version: int
    asked_at: float
    circumstances: list[str]
    hosts: list[str]


def reported() -> list[str]:
    settings = package_settings.index_settings(), java_indexes.settings(), cargo_indexes.downloads()
    configured = _hosts_in("\n".join(settings))
    file = places.state_home() / "package-indexes.json"
    questions = [
        (path, *rest) for name, *rest in _QUESTIONS if (path := process.find_program(name))
    ]
    cargo, java = process.find_program("cargo"), java_indexes.installations()
    programs = [*(question[0] for question in questions), *filter(None, [cargo]), *map(str, java)]
    circumstances = programs + configured
    with Lock("package-indexes"):
        kept = files.read_json(file, _Answer)
        if not (kept and kept.circumstances == circumstances and _is_fresh(kept)):
            found = _hosts_in("\n".join(map_parallel(_ask, questions)))
            found += cargo_indexes.default(cargo, _TIMEOUT_SECONDS) if cargo else []
            found += [host for folder in java for host in java_indexes.defaults(folder)]
            kept = _Answer(1, time.time(), circumstances, found)
            with suppress(OSError):
                files.write_json(file, kept, durable=False)
    return sorted({*configured, *kept.hosts})


def _is_fresh(answer: _Answer) -> bool:
    return 0 <= time.time() - answer.asked_at < KEPT_FOR_SECONDS


def _ask(question: tuple[str, ...]) -> str:
    # Not from a workspace, where an agent's own .npmrc would choose the answer.
    offline = {**os.environ, "COREPACK_ENABLE_NETWORK": "0", "NO_UPDATE_NOTIFIER": "1"}
    with suppress(OSError):
        finished = process.run(question, cwd=Path("/"), env=offline, timeout=_TIMEOUT_SECONDS)
        return finished.stdout.decode(errors="replace") if finished.ok else ""
    return ""


def _hosts_in(text: str) -> list[str]:
    urls = _URL.findall(_BARE_HOST.sub("https://", text))
    return sorted({str(host) for url in urls if (host := hosts.of_url(url))})
