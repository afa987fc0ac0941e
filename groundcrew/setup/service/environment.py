"""Which of the user's variables the service gets. They go into a file, so none may be a secret."""

import os
import re
from typing import Any

from groundcrew.agents.command import every_preset
from groundcrew.bundling.caller import Caller
from groundcrew.config import secrets
from groundcrew.config.model import Config
from groundcrew.forges.forge import configured
from groundcrew.sandbox.grants import variables
from groundcrew.sources.backlog import Backlog

_SETTINGS = re.compile(
    r"GROUNDCREW_(SANDBOX|TMUX_SOCKET)|TMUX_TMPDIR|XDG_(STATE|CACHE)_HOME|CARGO_HOME|GOPATH"
    r"|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|EMAIL|GIT_CONFIG_(GLOBAL|NOSYSTEM)|GH_(HOST|CONFIG_DIR)"
    r"|(?i:(https?|all|no)_proxy)"
)
_SECRET_NAME = re.compile(r"(?i)TOKEN|SECRET|PASSW|CREDENTIAL|_KEY$")
_ADDRESS_WITH_SECRET = re.compile(r"://[^/\s]*@|://\S*\?|^[^/\s]+:[^/\s]*@")


def carried(config: Config) -> dict[str, str]:
    wanted = [*filter(_SETTINGS.fullmatch, os.environ)]
    wanted += [name for it in every_preset() for name in (it.home_variable, it.base_url_variable)]
    wanted += [name for it in _usable(config) for name in it.manifest.pass_environment]
    declared_secret = _secret_names(config)
    harmless = {
        name: value
        for name, value in variables.allowed(wanted).items()
        if not (name in declared_secret or _SECRET_NAME.search(name))
        and not _ADDRESS_WITH_SECRET.search(os.environ[name])
    }
    path = os.pathsep.join(filter(os.path.isabs, dict.fromkeys(os.get_exec_path())))
    return dict(sorted((harmless | {"PATH": path, "GROUNDCREW_CONFIG": str(config.file)}).items()))


def missed_by_bundles(config: Config) -> list[str]:
    """Secrets that are exported here, and are not in `secrets.env`."""
    exported = {name for name in _secret_names(config) if os.environ.get(name)}
    return sorted(exported - set(secrets.stored(list(exported))))


def missed_by_agents(config: Config) -> list[str]:
    """What an agent that was started from this shell would have had."""
    of_presets = re.compile("|".join(it.variables for it in every_preset()))
    wanted = [*variables.IDENTITY, *variables.GH_LOGIN, *filter(of_presets.fullmatch, os.environ)]
    wanted += filter(_SETTINGS.fullmatch, os.environ)
    wanted += [name for it in config.agents.profiles.values() for name in it.pass_environment]
    return sorted(variables.allowed(wanted).keys() - carried(config).keys())


def _secret_names(config: Config) -> set[str]:
    return {it.secret_name(name) for it in _usable(config) for name in it.manifest.secrets}


def _usable(config: Config) -> list[Caller[Any, Any]]:
    callers: list[Caller[Any, Any]] = [*Backlog(config).sources.values()]
    callers += configured(config).values()
    return [it for it in callers if it.bundle and it.bundle.manifest]
