"""The user's and the system's git config, as a sandbox is shown them: with no login in them.

Each file has a copy in its place, so includes and their conditions work as they do outside. A copy
has no comments, where old tokens are apt to linger.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from groundcrew import git
from groundcrew.foundation import names, places, process
from groundcrew.foundation.recent import Recent
from groundcrew.git import config_file, logins
from groundcrew.git.logins import Settings
from groundcrew.sandbox.policy import Grant, Layout, hide, lay_out, read
from groundcrew.sandbox.runners import runner

if TYPE_CHECKING:
    from groundcrew.sandbox.grants.builder import PolicyBuilder

_NAMES_A_FILE = (
    *("core.excludesfile", "core.attributesfile", "core.hookspath"),
    *("commit.template", "gpg.ssh.allowedsignersfile"),
)
_SYSTEM_FILES = ("/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig")

_settings: Recent[Settings] = Recent(seconds=5)


def show(builder: "PolicyBuilder") -> Settings:
    """Lets it read the user's own. Gives all of their settings, with the logins."""
    folder = _folder()
    found = _with_includes(_chosen(builder.environment, "GIT_CONFIG_GLOBAL") or _usual_files())
    settings = [setting for of_one_file in found.values() for setting in of_one_file]
    named = (value for key, value in settings if key in _NAMES_A_FILE)
    builder.grants += read(folder / "ignore", folder / "attributes", *found)
    builder.grants += read(*(os.path.expanduser(it) for it in named if it.startswith(("/", "~"))))
    return settings


def cover(builder: "PolicyBuilder") -> None:
    """For whichever of the files it can read, and by whatever grant. So this comes last."""
    environment = builder.environment
    variables = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM")
    chosen = [it for env in (environment, os.environ) for v in variables for it in _chosen(env, v)]
    system = _system_files(environment)
    found = _with_includes([*chosen, *_usual_files(), *system])
    layout = lay_out(builder.grants)
    stores = [name for settings in found.values() for name in logins.files_named(settings)]
    stores.append(str(_folder() / "credentials"))
    builder.grants += hide(*(it for it in stores if os.path.isabs(it) and _is_shown(layout, it)))

    copies = {
        file: builder.kit.resolve() / f"gitconfig-{names.file_stem(str(file))}"
        for file in found
        if _is_shown(layout, file)
    }
    builder.kit.mkdir(mode=0o700, parents=True, exist_ok=True)
    for file, copy in copies.items():
        settings = logins.left_out(found[file])
        if not builder.has_login:  # over ssh, even a public repo takes a key
            settings = [setting for setting in settings if not logins.turns_web_to_ssh(*setting)]
        if runner.HAS_NAMESPACES:
            builder.grants.append(Grant(os.path.realpath(file), "read", source=str(copy)))
        else:
            builder.grants += hide(file)
            settings = [(key, _copy_meant(copies, file, key, value)) for key, value in settings]
        config_file.write(copy.parent, copy.name, settings)
    if not runner.HAS_NAMESPACES:
        _point_at(copies, builder, system)


def _point_at(copies: Mapping[Path, Path], builder: "PolicyBuilder", system: list[Path]) -> None:
    """Seatbelt can show nothing in another's place, so git is told where the copies are."""
    environment = builder.environment
    for file, link in zip(_usual_files(), (".config/git/config", ".gitconfig"), strict=True):
        if file in copies:
            builder.home_links[link] = str(copies[file])
    for variable, usual in (("GIT_CONFIG_GLOBAL", []), ("GIT_CONFIG_SYSTEM", system)):
        if shown := [it for it in _chosen(environment, variable) or usual if it in copies]:
            environment[variable] = str(copies[shown[0]])


def _copy_meant(copies: Mapping[Path, Path], file: Path, key: str, value: str) -> str:
    included = _included(file, key, value)
    return str(copies.get(included, included)) if included else value


def _is_shown(layout: Layout, file: Path | str) -> bool:
    real = os.path.realpath(file)
    grant = layout.grants.get(real) or layout.above(real)
    return grant is not None and grant.access != "hide" and os.path.isfile(real)


def _folder() -> Path:
    return places.config_home().parent / "git"


def _usual_files() -> list[Path]:
    return [_folder() / "config", Path.home() / ".gitconfig"]


def _system_files(environment: Mapping[str, str]) -> list[Path]:
    """Git looks in the `etc` of its own installation."""
    program = process.find_program("git", environment.get("PATH")) or "/"
    own = Path(os.path.realpath(program)).parent.parent / "etc/gitconfig"
    return [own, *map(Path, _SYSTEM_FILES)]


def _chosen(environment: Mapping[str, str], variable: str) -> list[Path]:
    return [Path(environment[variable])] if environment.get(variable) else []


def _with_includes(files: Iterable[Path]) -> dict[Path, Settings]:
    """Whatever the condition, since that may come to hold."""
    found: dict[Path, Settings] = {}
    unread = list(files)
    for file in unread:  # which grows
        if file not in found:
            found[file] = _settings_in(file)
            unread += filter(None, (_included(file, *setting) for setting in found[file]))
    return found


def _included(file: Path, key: str, value: str) -> Path | None:
    if key.startswith(("include.", "includeif.")) and key.endswith(".path"):
        return Path(os.path.normpath(file.parent / os.path.expanduser(value)))
    return None


def _settings_in(file: Path) -> Settings:
    with suppress(git.GitError):
        if file.is_file():
            return _settings.get(file, lambda: git.Git(Path("/"), {}).config("--file", file))
    return []
