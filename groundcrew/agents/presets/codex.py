"""OpenAI's Codex CLI."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from groundcrew.agents import repo_files
from groundcrew.agents.model import Launch
from groundcrew.agents.preset import Preset
from groundcrew.foundation import files, untrusted
from groundcrew.sandbox.policy import read
from groundcrew.sandbox.runners import runner
from groundcrew.sandbox.supervisor.logins import Login
from groundcrew.session.signs import Whereabouts

if TYPE_CHECKING:
    from groundcrew.sandbox.grants.builder import PolicyBuilder

_UNATTENDED = "--dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust"
_SETTINGS = "codex.toml"
_INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md")
_PROFILE_PREFIX = "groundcrew-"
_GATHERED = ".groundcrew/notes/codex"
_API = "https://api.openai.com/v1"
_KEY_VARIABLES = ("CODEX_API_KEY", "OPENAI_API_KEY")
_KEY_PROVIDER = "openai-key"
_FILE_SETTINGS = (
    *("model_instructions_file", "experimental_compact_prompt_file", "model_catalog_json"),
    "config_file",
)
_DAY_SECONDS = 86400
_MAX_FIRST_LINE_BYTES = 1 << 20
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class _Conversation(msgspec.Struct):
    id: str
    cwd: str


class _FirstLine(msgspec.Struct):
    payload: _Conversation


class Codex(Preset):
    variables = r"OPENAI_\w+|CODEX_(API_KEY|CA_CERTIFICATE)"
    session_variables = (
        r"CODEX_((THREAD|SESSION|TOOL_CALL)_ID|CI|VERSION|PERMISSION_PROFILE"
        r"|(SANDBOX|MANAGED_|NETWORK_|APPLY_PATCH_|INTERNAL_)\w*)"
    )
    hosts = ("api.openai.com", "auth.openai.com", "chatgpt.com")
    base_url_variable = "OPENAI_BASE_URL"
    side_hosts = ("ab.chatgpt.com", "*.oaistatic.com", "*.sentry.io")
    prompt_sign = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
    usual_home = ".codex"
    home_variable = "CODEX_HOME"
    transcript_format = "codex"
    login_file = "auth.json"
    customisations = (
        *("AGENTS.md", "AGENTS.override.md", "agents", "hooks.json", "hooks", "prompts", "rules"),
        "skills",
    )
    # It notes there what it has shown.
    copied = ("config.toml",)

    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        words = [
            "codex resume" if reopens else "codex",
            f"--no-daemon --profile {self._profile(launch)}",
            launch.profile.model and "-m {{model}}",
            _UNATTENDED if confined else None,
            "{{sessionId}}" if reopens else None,
            "-- {{prompt}}",
        ]
        return " ".join(filter(None, words))

    def configure(self, launch: Launch, *, confined: bool) -> dict[str, str]:
        users = self._users_settings(launch)
        trusted = {folder: {"trust_level": "trusted"} for folder in self.folders_to_trust(launch)}
        writable = users.get("sandbox_workspace_write", {}).get("writable_roots", [])
        settings = {
            "projects": trusted,
            "allow_login_shell": False,  # one would reset PATH, and lose crew
            "check_for_update_on_startup": False,
            "sandbox_workspace_write": {"writable_roots": [*writable, str(launch.workspace)]},
            # Near a usage limit, it would open a dialog that offers another model.
            "notice": {"hide_rate_limit_model_nudge": True},
            **self._key_settings(launch, users),
        }
        title = users.get("tui", {}).get("terminal_title")
        if title is not None:  # crew sees a dialog by that item, at the start
            rest = [item for item in title if item not in ("activity", "spinner")]
            settings["tui"] = {"terminal_title": ["activity", *rest]}
        if launch.profile.effort:
            settings["model_reasoning_effort"] = launch.profile.effort
        choices = [*_INSTRUCTIONS, *users.get("project_doc_fallback_filenames", [])]
        if repos := repo_files.instructions(launch, launch.other_projects, choices):
            own = users.get("developer_instructions", "")
            settings["developer_instructions"] = "\n\n".join(filter(None, [own, *repos]))
        self.write_settings(launch, _SETTINGS, _document(settings))
        _gather_rules(launch)
        return {}

    def whereabouts(self, launch: Launch, *, confined: bool) -> Whereabouts:
        home = self.users_home(launch)
        earlier = self._rollouts(launch) if launch.session_id else ()
        return Whereabouts(
            cli="codex",
            cwd=str(launch.cwd),
            home=str(home),
            conversations=str(
                self._confined_conversations(launch) if confined else home / "sessions"
            ),
            reopened=next((str(it) for it in earlier if f"{launch.session_id}" in it.name), None),
        )

    def login(self, launch: Launch) -> Login:
        listing = ["codex", "debug", "models"]
        renewal = self.renewal(launch, listing, expiry=["tokens", "access_token"])
        withheld: dict[str, str | None] = {"refresh_token": "kept-by-crew"}
        file = super().login(launch).file
        return Login(file, withheld, renewal, "CODEX_REFRESH_TOKEN_URL_OVERRIDE")

    def begin_conversation(self, launch: Launch) -> None:
        """It chooses the id itself, so the conversation is known as the first here from now on."""
        files.write_atomically(_mark(launch), b"", durable=False)

    def find_conversation(self, launch: Launch) -> str | None:
        rollouts = sorted(self._rollouts(launch), key=lambda file: file.name)
        if launch.session_id:
            rollouts = [file for file in rollouts if launch.session_id in file.name]
        elif _mark(launch).exists():
            began = _mark(launch).stat().st_mtime
            rollouts = [file for file in rollouts if file.lstat().st_mtime > began]
        else:
            rollouts.reverse()
        here = str(launch.cwd)
        for conversation in filter(None, map(_conversation_in, rollouts)):
            if os.path.realpath(conversation.cwd) == here and _UUID.fullmatch(conversation.id):
                return conversation.id
        return None

    def transcript_folders(self, launch: Launch, since: float) -> list[Path]:
        """It has a folder for each day, in a time zone that may not be ours."""
        sessions = self.users_home(launch) / "sessions"
        first = sessions / time.strftime("%Y/%m/%d", time.gmtime(max(since - _DAY_SECONDS, 0)))
        days = [day for day in sessions.glob("[0-9]*/*/*") if day >= first]
        return [self._confined_conversations(launch), *days]

    def prepare_unconfined(self, launch: Launch) -> None:
        """It reads a profile only from its home. The link dangles once the session has gone."""
        home, settings = self.users_home(launch), launch.settings_folder / _SETTINGS
        link = home / f"{self._profile(launch)}.config.toml"
        for earlier in home.glob(f"{_PROFILE_PREFIX}*.config.toml"):
            if earlier == link or not earlier.exists():
                earlier.unlink(missing_ok=True)
        if settings.exists():
            home.mkdir(parents=True, exist_ok=True)
            link.symlink_to(settings)

    def prepare_confined(self, launch: Launch, home: Path, sandbox: "PolicyBuilder") -> Path:
        users = self._users_settings(launch)
        if named := _make_paths_absolute(users, self.users_home(launch)):
            files.write_script(home / "config.toml", _document(users))
            sandbox.grants += read(*named)
        if profile := files.read(launch.settings_folder / _SETTINGS):
            copy = home / f"{self._profile(launch)}.config.toml"
            files.write_atomically(copy, profile, durable=False)
        conversations = self._confined_conversations(launch)
        (home / "sessions").symlink_to(conversations)
        return conversations

    def _profile(self, launch: Launch) -> str:
        return _PROFILE_PREFIX + self.workspace_name(launch)

    def _users_settings(self, launch: Launch) -> dict[str, Any]:
        """If they are broken, codex will say so itself."""
        import tomllib

        with suppress(ValueError):
            return tomllib.loads(repo_files.users_text(self.users_home(launch) / "config.toml"))
        return {}

    def _key_settings(self, launch: Launch, users: dict[str, Any]) -> dict[str, object]:
        """With no login, it asks for one, unless its provider names the key's variable."""
        keys = [name for name in _KEY_VARIABLES if self.variable(launch, name)]
        if not keys:
            return {}
        url = users.get("openai_base_url") or self.variable(launch, self.base_url_variable)
        provider = {"name": "OpenAI", "base_url": url or _API, "env_key": keys[0]}
        settings: dict[str, object] = {"model_providers": {_KEY_PROVIDER: provider}}
        in_keyring = users.get("cli_auth_credentials_store") in ("keyring", "auto")
        has_login = (self.users_home(launch) / self.login_file).exists()
        has_login |= in_keyring and not runner.is_on()
        if users.get("model_provider", "openai") == "openai" and not has_login:
            settings["model_provider"] = _KEY_PROVIDER
        return settings

    def _confined_conversations(self, launch: Launch) -> Path:
        """A folder a workspace, so that an agent reads no conversation but its own."""
        return self.users_home(launch) / "sessions/groundcrew" / self.workspace_name(launch)

    def _rollouts(self, launch: Launch) -> Iterator[Path]:
        folders = [self._confined_conversations(launch)]
        if not runner.is_on():
            folders.append(self.users_home(launch) / "sessions")
        for folder in folders:
            yield from folder.glob("[0-9]*/*/*/rollout-*.jsonl")


PRESET = Codex()


def _mark(launch: Launch) -> Path:
    return launch.folder.path / "conversation-began"


def _conversation_in(rollout: Path) -> _Conversation | None:
    first_line = (untrusted.read(rollout, limit=_MAX_FIRST_LINE_BYTES) or b"").partition(b"\n")[0]
    found = files.decode_json(first_line, _FirstLine)
    return found.payload if found else None


def _gather_rules(launch: Launch) -> None:
    """It reads rules only on the way down to its folder, so the other repos' are put there."""
    found = [file for it in launch.other_projects for file in it.glob(".codex/rules/*.rules")]
    link = launch.workspace / ".codex"
    if not (found or link.is_symlink()):
        return
    rules = "\n".join(repo_files.text(launch, file) for file in sorted(found))
    untrusted.write(launch.workspace, f"{_GATHERED}/rules/repos.rules", rules.encode())
    with suppress(FileExistsError):
        link.symlink_to(_GATHERED)


def _make_paths_absolute(table: dict[str, Any], home: Path) -> list[str]:
    """They start at the folder of the settings, which the copy is not in. Returns them all."""
    found = []
    for key, value in table.items():
        if isinstance(value, dict):
            found += _make_paths_absolute(value, home)
        elif key in _FILE_SETTINGS and isinstance(value, str):
            table[key] = os.path.normpath(home / os.path.expanduser(value))
            found.append(table[key])
    return found


def _document(table: dict[str, Any]) -> str:
    return "".join(f"{_toml(key)} = {_toml(value)}\n" for key, value in table.items())


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(it)}" for key, it in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")
