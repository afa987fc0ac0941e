"""The grants, variables and files of one sandbox, starting with those of agents and hooks alike."""

import os
import shlex
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.foundation import files
from groundcrew.sandbox.grants import machine, package_settings
from groundcrew.sandbox.policy import Policy, hide, read
from groundcrew.sandbox.runners import runner

# Home is read-only, so caches go to the private temp folder.
_CACHES = {
    "XDG_CACHE_HOME": "cache",
    "npm_config_cache": "cache/npm",
    "YARN_GLOBAL_FOLDER": "cache/yarn-berry",
    "BUN_INSTALL_CACHE_DIR": "cache/bun",
    "CARGO_HOME": "cache/cargo",
    "GOPATH": "cache/go",  # beside modules, it keeps its checksum database there
    "GOCACHE": "cache/go-build",
    "GRADLE_USER_HOME": "cache/gradle",
}


class PolicyBuilder:
    def __init__(self, config: Config, environment: dict[str, str], kit: Path, temp: Path) -> None:
        self.kit, self.temp = kit, temp
        inside = runner.temp_inside(temp)
        caches = {name: f"{inside}/{folder}" for name, folder in _CACHES.items()}
        self.environment = {"TMPDIR": inside} | caches | package_settings.copy_to(kit) | environment
        self.git_settings: list[tuple[str, str]] = []
        self.sockets: list[str] = []
        self.grants = [
            *machine.readable(environment, untrusted=str(config.worktree_directory)),
            *read(*map(config.resolve, config.settings.sandbox.read_only_directories)),
            *machine.crews_own_files(),
            *hide(config.file, config.log_file, config.worktree_directory, *_tmux_sockets()),
            *read(kit),
        ]

    def add_file(self, name: str, text: str, mode: int = 0o600) -> Path:
        files.write_script(self.kit / name, text, mode)
        return self.kit / name

    def add_program(self, name: str, argv: list[str]) -> None:
        """It goes on PATH right after the folder of crew."""
        script = self.add_file(f"bin/{name}", f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n', 0o700)
        first, *rest = self.environment["PATH"].split(":")
        self.environment["PATH"] = ":".join([first, str(script.parent), *rest])

    def policy(self, cwd: Path, cwd_identity: str = "") -> Policy:
        return Policy(
            grants=self.grants,
            cwd=str(cwd),
            cwd_identity=cwd_identity,
            temp=str(self.temp),
            sockets=self.sockets,
        )

    def variables(self) -> dict[str, str]:
        # The variable of `git -c`. Agent CLIs may drop GIT_CONFIG_KEY_0 for having KEY in its name.
        pairs = (f"{key}={value}".replace("'", r"'\''") for key, value in self.git_settings)
        given = self.environment.get("GIT_CONFIG_PARAMETERS", "")
        settings = " ".join([*(f"'{pair}'" for pair in pairs), given]).strip()
        return self.environment | {"GIT_CONFIG_PARAMETERS": settings}


def _tmux_sockets() -> list[str]:
    """A socket can be used even where it is read-only. The host's /tmp is never shown."""
    folder = os.environ.get("TMUX_TMPDIR")
    return [f"{folder}/tmux-{os.getuid()}"] if folder and folder != "/tmp" else []
