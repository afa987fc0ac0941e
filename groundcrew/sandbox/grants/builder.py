"""The grants, variables and files of one sandbox, starting with those of agents and hooks alike."""

import os
import shlex
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.foundation import files
from groundcrew.sandbox.grants import git_config, machine, private_home, roots_secrets
from groundcrew.sandbox.policy import Policy, hide, is_within, read
from groundcrew.sandbox.runners import runner


class PolicyBuilder:
    def __init__(
        self, config: Config, environment: dict[str, str], kit: Path, temp: Path, home: Path
    ) -> None:
        """No other sandbox may be using `home`."""
        self.kit, self.temp, self.home = kit, temp, home
        self.environment = runner.temp_variables(temp)
        self.environment |= private_home.variables(home, environment)
        listed = [*map(config.resolve, config.settings.sandbox.read_only_directories)]
        self.git_settings: list[tuple[str, str]] = []
        self.shows_git_logins = False
        self.sockets: list[str] = []
        # Whether git there holds a login of the user's.
        self.has_login = False
        self.layers: list[str] = []
        # Further links for the private home: their targets, by their paths in it.
        self.home_links: dict[str, str] = {}
        clones, workspaces = os.path.realpath(config.base_directory), str(config.worktree_directory)
        self.grants = [
            *hide(*_clones_in_home(config, listed)),
            *machine.readable(environment, untrusted=workspaces),
            *machine.set_apart(clones, environment, untrusted=workspaces),
            *roots_secrets.hidden(machine.named_by(environment)),
            *read(*listed),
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

    def policy(self, cwd: Path, cwd_identity: str = "", *, for_hook: bool = False) -> Policy:
        """It may add to the variables, so ask for those afterwards."""
        if not self.shows_git_logins:
            git_config.cover(self)
        home = private_home.furnished(self.home, self.grants, self.layers, is_new=for_hook)
        home.links.update(self.home_links)
        return Policy(
            grants=self.grants,
            cwd=str(cwd),
            cwd_identity=cwd_identity,
            temp=str(self.temp),
            home=home,
            sockets=self.sockets,
        )

    def variables(self) -> dict[str, str]:
        # The variable of `git -c`. Agent CLIs may drop GIT_CONFIG_KEY_0 for having KEY in its name.
        pairs = (f"{key}={value}".replace("'", r"'\''") for key, value in self.git_settings)
        given = self.environment.get("GIT_CONFIG_PARAMETERS", "")
        settings = " ".join([*(f"'{pair}'" for pair in pairs), given]).strip()
        return self.environment | {"GIT_CONFIG_PARAMETERS": settings}


def _clones_in_home(config: Config, listed: list[Path]) -> list[str]:
    """Else a write to the user's clone would seem to work, and go to the private home."""
    base, home = os.path.realpath(config.base_directory), os.path.realpath(Path.home())
    is_listed = any(is_within(base, os.path.realpath(folder)) for folder in listed)
    return [base] if is_within(base, home) and not is_listed else []


def _tmux_sockets() -> list[str]:
    """A socket can be used even where it is read-only. The host's /tmp is never shown."""
    folder = os.environ.get("TMUX_TMPDIR")
    return [f"{folder}/tmux-{os.getuid()}"] if folder and folder != "/tmp" else []
