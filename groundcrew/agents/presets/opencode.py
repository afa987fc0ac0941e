"""opencode, which works with the models of many vendors."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groundcrew.agents import repo_files
from groundcrew.agents.model import Launch
from groundcrew.agents.preset import Preset, read_with_links
from groundcrew.agents.presets import claude, codex, gemini
from groundcrew.foundation import files, places, untrusted
from groundcrew.sandbox.policy import read
from groundcrew.sandbox.supervisor.logins import Login

if TYPE_CHECKING:
    from groundcrew.sandbox.grants.builder import PolicyBuilder

_VENDORS = (claude.PRESET, codex.PRESET, gemini.PRESET)
_SETTINGS = ("opencode.json", "opencode.jsonc")
# It installs these beside the settings at each start.
_INSTALLED = ("node_modules", "package-lock.json", "bun.lock", ".gitignore")
_MESSAGE_PART_ID = rb"prt_[0-9a-f]{12}"
_MAX_DATABASE_BYTES = 1 << 26


class Opencode(Preset):
    variables = "|".join(
        [
            r"OPENCODE_(API_KEY|CONFIG|PERMISSION|(DISABLE|ENABLE|EXPERIMENTAL)\w*)",
            r"(OPENROUTER|GOOGLE_GENERATIVE_AI)_API_KEY",
            *(vendor.variables for vendor in _VENDORS),
        ]
    )
    session_variables = r"OPENCODE(_(PID|CLIENT|DB|WORKSPACE_ID))?"
    hosts = ("opencode.ai", "*.opencode.ai", "models.dev", "openrouter.ai", "api.githubcopilot.com")
    usual_home = ".local/share/opencode"
    login_file = "auth.json"

    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        words = [
            # Only its small interface takes a prompt for an earlier conversation.
            "opencode --mini --continue" if reopens else "opencode",
            launch.profile.model and "--model {{model}}",
            "--auto" if confined else None,
            "--prompt={{prompt}}",
        ]
        return " ".join(filter(None, words))

    def find_conversation(self, launch: Launch) -> str | None:
        for suffix in ("-wal", ""):
            stored = untrusted.read(f"{self._database(launch)}{suffix}", limit=_MAX_DATABASE_BYTES)
            if re.search(_MESSAGE_PART_ID, stored or b""):
                return launch.session_id
        return None

    def configure(self, launch: Launch, *, confined: bool) -> dict[str, str]:
        self._conversations(launch).mkdir(mode=0o700, parents=True, exist_ok=True)
        permission = {"external_directory": {f"{os.path.realpath(launch.workspace)}/*": "allow"}}
        for tool, pattern in _denied(launch):
            permission.setdefault(tool, {})[pattern] = "deny"
        given = repo_files.setting(self.variable(launch, "OPENCODE_CONFIG_CONTENT") or "{}")
        settings = {"instructions": list(_other_instructions(launch)), "permission": permission}
        if launch.profile.effort and launch.profile.model:  # a variant belongs to one model
            build = {"model": launch.profile.model, "variant": launch.profile.effort}
            settings["agent"] = {"build": build}
        settings |= given or {}
        return {
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "OPENCODE_DB": str(self._database(launch)),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
        }

    def prepare_confined(self, launch: Launch, home: Path, sandbox: "PolicyBuilder") -> Path:
        """No variable moves its folders alone, so it uses those in the task's private home."""
        settings = places.config_home().parent / "opencode"
        for name in sorted(set(files.names_in(settings)) - set(_INSTALLED)):
            sandbox.grants += read_with_links(settings / name)
        if chosen := os.environ.get("OPENCODE_CONFIG"):
            sandbox.grants += read(os.path.abspath(chosen))
        sandbox.grants += read_with_links(Path.home() / ".claude/skills")
        sandbox.grants += read(Path.home() / ".claude/CLAUDE.md")
        sandbox.home_links[f"{self.usual_home}/{self.login_file}"] = str(home / self.login_file)
        return self._conversations(launch)

    def login(self, launch: Launch) -> Login:
        return Login(super().login(launch).file, {"refresh": ""})

    def model_apis(self, environment: Mapping[str, str]) -> list[str]:
        return [*self.hosts, *(api for it in _VENDORS for api in it.model_apis(environment))]

    def users_home(self, launch: Launch) -> Path:
        data = os.environ.get("XDG_DATA_HOME")
        return Path(data, "opencode") if data else super().users_home(launch)

    def _conversations(self, launch: Launch) -> Path:
        return self.users_home(launch) / "groundcrew" / self.workspace_name(launch)

    def _database(self, launch: Launch) -> Path:
        """One for each conversation, so that `--continue` cannot take another."""
        return self._conversations(launch) / f"{launch.session_id}.db"


PRESET = Opencode()


def _other_instructions(launch: Launch) -> Iterator[str]:
    for folder in launch.other_projects:
        choices = (folder / "AGENTS.md", folder / "CLAUDE.md")
        if file := next(filter(os.path.isfile, choices), None):
            yield str(file)


def _denied(launch: Launch) -> Iterator[tuple[str, str]]:
    """Each tool and pattern that another repo denies."""
    for folder in launch.other_projects:
        for file in (
            place / name for place in (folder, folder / ".opencode") for name in _SETTINGS
        ):
            permission = repo_files.setting(repo_files.text(launch, file), "permission")
            for tool, rules in _by_pattern(permission).items():
                for pattern, action in _by_pattern(rules).items():
                    if action == "deny":
                        yield tool, pattern
                        if tool in ("read", "edit") and not pattern.startswith(("*", "/", "~")):
                            yield tool, f"*/{folder.name}/{pattern}"


def _by_pattern(rules: object) -> dict[str, Any]:
    return rules if isinstance(rules, dict) else {"*": rules}
