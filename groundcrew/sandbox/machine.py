"""What every confined process may read of this machine: the system, its programs, and crew."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

from groundcrew import places
from groundcrew.sandbox.policy import Grant, hide, is_within, read

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt"),
    *("/nix", "/gnu", "/snap", "/run/current-system", "/var/lib/ca-certificates"),
    "/sys/devices/system/cpu",
    *("/System/Library", "/Library", "/Applications/Xcode.app"),
    *("/var/select", "/var/db/timezone", "/var/db/dyld"),
)
# File modes keep these from everyone but root, who needs no powers to read them.
_ROOTS_SECRETS = (
    *("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-"),
    *("/etc/ssh", "/etc/ssl/private", "/etc/pki/tls/private", "/etc/letsencrypt"),
    *("/etc/wireguard", "/etc/NetworkManager/system-connections"),
)
# Hidden even when they lie in a folder that is readable.
_USERS_SECRETS = (
    *(".ssh", ".gnupg", ".aws", ".netrc", ".git-credentials"),
    *(".cargo/credentials", ".cargo/credentials.toml"),
)
# Version managers, whose shims choose among all that is installed in their folder.
_MANAGER = re.compile(
    r".*/(\.?(pyenv|rbenv|nodenv|goenv|jenv|asdf|nvm|fnm|volta|sdkman|mise|rvm|ghcup|bun|pnpm))(?=/|$)"
)
# What a program on PATH needs elsewhere: the variable that moves it, and where it is by default.
_COMPANIONS = {
    "rustup": ("RUSTUP_HOME", "~/.rustup"),
    "mise": ("MISE_CONFIG_DIR", "~/.config/mise"),
    "asdf": ("ASDF_DATA_DIR", "~/.tool-versions"),
    "uv": ("UV_PYTHON_INSTALL_DIR", "~/.local/share/uv/python"),
}
_LIBRARIES = ("lib", "lib64", "libexec")
CERTIFICATE_VARIABLES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"),
    *("NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "PIP_CERT", "CARGO_HTTP_CAINFO"),
)


def system() -> list[Grant]:
    return read(*_SYSTEM) + hide(*_ROOTS_SECRETS if os.getuid() == 0 else ())


def readable(environment: Mapping[str, str], *, untrusted: str | None = None) -> list[Grant]:
    """Links in the `untrusted` folder are an agent's, so PATH entries there grant nothing."""
    folders = [
        os.path.normpath(folder)
        for folder in environment.get("PATH", os.defpath).split(":")
        if os.path.isabs(folder) and not (untrusted and is_within(folder, untrusted))
    ]
    paths = {path: None for folder in folders for path in _programs_in(folder)}
    for program, (variable, default) in _COMPANIONS.items():
        if any(os.path.exists(f"{folder}/{program}") for folder in folders):
            paths[environment.get(variable) or os.path.expanduser(default)] = None
    paths |= dict.fromkeys(_crew_itself())
    paths |= dict.fromkeys(environment.get(name, "") for name in CERTIFICATE_VARIABLES)
    return [
        *system(),
        *read(*(path for path in paths if os.path.isabs(path) and not _holds_home(path))),
        *hide(*filter(lambda path: path != "/", [home()])),
        *hide(*(os.path.join(home(), name) for name in _USERS_SECRETS)),
    ]


def crews_own_files() -> list[Grant]:
    return hide(places.state_home(), places.config_home(), places.secrets_file())


def program(path: str) -> list[Grant]:
    """For an executable that is named by its path."""
    return read(*(found for found in _needs_of(path) if not _holds_home(found)))


def home() -> str:
    return os.path.expanduser("~")


def _crew_itself() -> list[str]:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    prefixes = (path for prefix in {sys.prefix, sys.base_prefix} for path in _kit(f"{prefix}/bin"))
    return [package, *prefixes, *_needs_of(sys.executable), os.path.abspath(sys.argv[0])]


@cache
def _programs_in(folder: str) -> list[str]:
    if _holds_home(folder):
        return []
    paths = _kit(folder)
    # Links that lead out of a system folder are put there by hand, and so in /usr/local.
    if not _MANAGER.match(folder) and (is_within(folder, "/usr/local") or not _in_system(folder)):
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                paths += _needs_of(entry.path)
    return [path for path in dict.fromkeys(paths) if not _is_covered(path, paths[0])]


def _is_covered(path: str, first: str) -> bool:
    return path != first and is_within(path, first) and not os.path.islink(path)


def _needs_of(program: str) -> Iterator[str]:
    """A program, the installation that it links into, and that of its interpreter."""
    seen = set()
    while program not in seen and os.access(program, os.X_OK) and os.path.isfile(program):
        seen.add(program)
        yield program
        if os.path.islink(program):
            folder = os.path.realpath(os.path.dirname(program))
            program = os.path.normpath(os.path.join(folder, os.readlink(program)))
        else:
            program = _interpreter_of(program)
        if _in_system(program) and not os.path.islink(program):
            return
        if "/node_modules/" in program or os.path.dirname(program).endswith("/bin"):
            yield from _kit(os.path.dirname(program))


def _interpreter_of(program: str) -> str:
    with suppress(OSError), open(program, "rb", buffering=0) as file:
        if found := re.match(rb"#!\s*(/\S+)", file.read(256)):
            return os.fsdecode(found[1])
    return ""


def _kit(folder: str) -> list[str]:
    """The installation that a folder of programs is part of."""
    if manager := _MANAGER.match(folder):
        return [manager[0]]
    if "/node_modules/" in folder:
        return [folder[: folder.index("/node_modules/")] + "/node_modules"]
    prefix = os.path.dirname(folder)
    if _in_system(folder) or not folder.endswith("bin"):
        return [folder]
    libraries = [path for name in _LIBRARIES if os.path.isdir(path := f"{prefix}/{name}")]
    # Home, ~/.local and a project all have a bin and a lib too, among much that is private.
    shared = _holds_home(prefix.removesuffix("/.local")) or os.path.exists(f"{prefix}/.git")
    return [prefix, folder] if libraries and not shared else [folder, *libraries]


def _in_system(path: str) -> bool:
    return path.startswith(tuple(f"{root}/" for root in _SYSTEM)) and not is_within(path, home())


def _holds_home(path: str) -> bool:
    return is_within(home(), path) or is_within(_real(home()), _real(path))


@cache
def _real(path: str) -> str:
    return os.path.realpath(path)
