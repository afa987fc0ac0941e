"""What every confined process may read of this machine: the system, its programs, and crew."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from groundcrew.foundation import places
from groundcrew.sandbox.policy import Grant, hide, is_within, read

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt"),
    *("/nix", "/gnu", "/snap", "/run/current-system", "/var/lib/ca-certificates"),
    "/sys/devices/system/cpu",
    *("/System/Library", "/Library", "/Applications/Xcode.app"),
    *("/var/select", "/var/db/timezone", "/var/db/dyld"),
)
_SYSTEM_PREFIXES = tuple(f"{folder}/" for folder in _SYSTEM)
# Hidden from root in every sandbox. An agent's or a hook's also has `roots_secrets` search.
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
_SHEBANG = re.compile(rb"#!\s*(/\S+)")
_MAX_HOPS = 16
_LIBRARIES = ("lib", "lib64", "libexec")
CERTIFICATE_VARIABLES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"),
    *("NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "PIP_CERT", "CARGO_HTTP_CAINFO"),
)


def system() -> list[Grant]:
    return read(*_SYSTEM) + (hide(*_ROOTS_SECRETS) if os.getuid() == 0 else [])


def readable(environment: Mapping[str, str], *, untrusted: str | None = None) -> list[Grant]:
    """Links in the `untrusted` folder are an agent's, so PATH entries there grant nothing."""
    home = _home()
    folders = [
        os.path.normpath(folder)
        for folder in dict.fromkeys(environment.get("PATH", os.defpath).split(":"))
        if os.path.isabs(folder) and not (untrusted and is_within(folder, untrusted))
    ]
    paths = [path for folder in folders for path in _programs_in(folder)]
    for name, (variable, default) in _COMPANIONS.items():
        if any(os.access(f"{folder}/{name}", os.X_OK) for folder in folders):
            paths.append(environment.get(variable) or os.path.expanduser(default))
    paths += _crew_itself()
    paths += [environment.get(name, "") for name in CERTIFICATE_VARIABLES]
    return [
        *system(),
        *_read_beyond_system(p for p in paths if not (untrusted and is_within(p, untrusted))),
        *(hide(home) if home != "/" else []),
        *hide(*(os.path.join(home, name) for name in _USERS_SECRETS)),
        *hide(*gh_settings(os.environ)),
    ]


def named_by(environment: Mapping[str, str]) -> list[str]:
    """The folders of programs, and the certificates, that it cannot do without."""
    certificates = [environment.get(name, "") for name in CERTIFICATE_VARIABLES]
    return [*environment.get("PATH", "").split(":"), *certificates, *_crew_itself()]


def gh_settings(environment: Mapping[str, str]) -> tuple[Path, Path]:
    """The folder of the user's gh, and its file of tokens, which may be a link out of it."""
    folder = Path("/", environment.get("GH_CONFIG_DIR") or places.config_home().parent / "gh")
    return folder, folder / "hosts.yml"


def crews_own_files() -> list[Grant]:
    return hide(places.state_home(), places.config_home(), places.secrets_file())


def program(path: str) -> list[Grant]:
    """For an executable that is named by its path."""
    folder = os.path.dirname(path)
    # The Python of a virtual environment is a link out of it, and is nothing without the rest.
    environment = _kit(folder) if os.path.isfile(f"{folder}/../pyvenv.cfg") else []
    # In a system folder, this matters only among clones that are `set_apart`.
    in_system = read(path, *_packages_of(folder)) if _is_system(path) else []
    return in_system + _read_beyond_system([path, *environment, *_needs_of(path)])


def set_apart(clones: str, environment: Mapping[str, str], *, untrusted: str) -> list[Grant]:
    """Hides clones that lie in a system folder, such as /opt/src, but for the programs there."""
    if not _is_system(clones) or clones in (*_SYSTEM, "/usr/local"):
        return []
    inside = (it for it in named_by(environment) if is_within(it, clones) and _is_system(it))
    needed = [it for it in inside if not is_within(it, untrusted)]
    return hide(clones) + read(*needed, *(it for path in needed for it in _packages_of(path)))


def _packages_of(folder: str) -> list[str]:
    """The virtual environment or `node_modules` that a folder of programs is part of."""
    if os.path.isfile(f"{folder}/../pyvenv.cfg"):
        return [os.path.dirname(folder)]
    return _kit(folder) if "/node_modules/" in folder else []


def _read_beyond_system(paths: Iterable[str]) -> list[Grant]:
    wanted = (path for path in dict.fromkeys(paths) if path.startswith("/"))
    return read(*(path for path in wanted if not _is_system(path) and not _holds_home(path)))


@cache
def _crew_itself() -> list[str]:
    prefixes = (path for prefix in {sys.prefix, sys.base_prefix} for path in _kit(f"{prefix}/bin"))
    return [
        str(places.PACKAGE),
        *prefixes,
        *_needs_of(sys.executable),
        os.path.abspath(sys.argv[0]),
    ]


def _programs_in(folder: str) -> list[str]:
    # A link that leads out of the system is put there by hand, and so in /usr/local.
    if _MANAGER.match(folder) or (_is_system(folder) and not is_within(folder, "/usr/local")):
        return _kit(folder)
    try:
        return _scan(folder, os.stat(folder).st_mtime_ns)
    except OSError:
        return []


@lru_cache(256)
def _scan(folder: str, _version: int) -> list[str]:
    if _holds_home(folder):
        return []
    links_only, real = _is_system(folder), os.path.realpath(folder)
    with os.scandir(folder) as entries:
        leads = {
            _lead_of(f"{real}/{entry.name}", is_link=entry.is_symlink())
            for entry in entries
            if entry.is_symlink() or (not links_only and entry.is_file())
        }
    return [*_kit(folder), *(path for lead in sorted(leads) for path in _reach(lead))]


def _needs_of(program: str) -> list[str]:
    """The installation that a program links into, and that of its interpreter."""
    folder, name = os.path.split(program)
    real = f"{os.path.realpath(folder)}/{name}"
    return list(_reach(_lead_of(real, is_link=os.path.islink(real))))


def _reach(program: str) -> Iterator[str]:
    for _ in range(_MAX_HOPS):
        if _is_system(program) or not (os.access(program, os.X_OK) and os.path.isfile(program)):
            return
        folder, name = os.path.split(program)
        yield program
        if "/node_modules/" in program or folder.endswith("/bin") or _MANAGER.match(folder):
            yield from _kit(folder)
        program = _lead_of(f"{_real(folder)}/{name}", is_link=os.path.islink(program))


def _lead_of(program: str, *, is_link: bool) -> str:
    """A link's target, or a script's interpreter. The folder in `program` must be a real path."""
    with suppress(OSError):
        if is_link:
            return os.path.normpath(os.path.join(os.path.dirname(program), os.readlink(program)))
        with open(program, "rb", buffering=0) as file:
            if found := _SHEBANG.match(file.read(256)):
                return os.fsdecode(found[1])
    return ""


def _kit(folder: str) -> list[str]:
    """The installation that a folder of programs is part of."""
    if manager := _MANAGER.match(folder):
        return [manager[0]]
    if "/node_modules/" in folder:
        return [folder[: folder.index("/node_modules/")] + "/node_modules"]
    if _is_system(folder) or not folder.endswith("bin"):
        return [folder]
    prefix = os.path.dirname(folder)
    libraries = [path for name in _LIBRARIES if os.path.isdir(path := f"{prefix}/{name}")]
    # Home, ~/.local and a project all have a bin and a lib too, among much that is private.
    shared = _holds_home(prefix.removesuffix("/.local")) or os.path.exists(f"{prefix}/.git")
    return [prefix, folder] if libraries and not shared else [folder, *libraries]


def _is_system(path: str) -> bool:
    return f"{path}/".startswith(_SYSTEM_PREFIXES) and not is_within(path, _home())


def _holds_home(path: str) -> bool:
    return is_within(_real(_home()), _real(path))


def _home() -> str:
    return os.environ.get("HOME") or os.path.expanduser("~")


_real = lru_cache(1024)(os.path.realpath)
