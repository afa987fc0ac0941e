"""Claude Code."""

import json
import os
import re
import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from groundcrew.agents.model import Launch
from groundcrew.agents.preset import Preset
from groundcrew.foundation import files
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log

_UNATTENDED = (
    "--dangerously-skip-permissions --settings '{\"skipDangerousModePermissionPrompt\":true}'"
)
_WHEN_CONFINED = {
    # Unless it is told so, it will not skip approvals for root.
    "IS_SANDBOX": "1",
    # What it installed would be thrown away with its home.
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
}
# With the space, a prompt of one word, such as "doctor", is not taken for a subcommand.
_PROMPT = "-- {{prompt}}' '"
# It shortens a longer folder name with a hash of its own.
_MAX_PROJECT_NAME = 200
_LOCK_SECONDS = 2


class Claude(Preset):
    variables = re.compile(
        r"ANTHROPIC_\w+|DISABLE_(TELEMETRY|ERROR_REPORTING)|MAX_THINKING_TOKENS"
        r"|CLAUDE_CODE_(OAUTH_TOKEN|(USE|DISABLE|ENABLE|MAX)_\w+)"
    )
    hosts = ("api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai")
    base_url_variable = "ANTHROPIC_BASE_URL"
    usual_home = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    login_file = ".credentials.json"
    customisations = (
        *("settings.json", "CLAUDE.md", "keybindings.json", "agents", "commands", "hooks"),
        *("output-styles", "plugins", "rules", "skills"),
    )

    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        profile = launch.profile
        words = [
            "claude --resume {{sessionId}}" if reopens else "claude --session-id {{sessionId}}",
            profile.model and "--model {{model}}",
            profile.effort and f"--effort {shlex.quote(profile.effort)}",
            _UNATTENDED if confined else None,
            _PROMPT,
        ]
        return " ".join(filter(None, words))

    def find_conversation(self, launch: Launch) -> str | None:
        projects, name = self.users_home(launch) / "projects", _project_name(launch)
        short = name[:_MAX_PROJECT_NAME]
        pattern = f"{short}*/" if short == name else f"{short}*/**/"
        saved = launch.session_id and any(projects.glob(f"{pattern}{launch.session_id}.jsonl"))
        return launch.session_id if saved else None

    def prepare_unconfined(self, launch: Launch) -> None:
        file = self._state_file(launch).resolve()
        with Lock("claude-settings"), _claudes_own_lock(self._state_file(launch)):
            state = _read_state(file)
            if state is not None and self._trust(launch, state):
                mode = file.stat().st_mode & 0o777 if file.exists() else 0o600
                files.write_atomically(file, _encode(state), mode=mode)

    def prepare_confined(self, launch: Launch, home: Path) -> tuple[Path, dict[str, str]]:
        state = _read_state(self._state_file(launch)) or {}
        state |= {"projects": {}, "githubRepoPaths": {}, "hasCompletedOnboarding": True}
        self._trust(launch, state)
        # It asks whether to use a key from the environment. With no login, there is no choice.
        if (key := self.variable(launch, "ANTHROPIC_API_KEY")) and "oauthAccount" not in state:
            state["customApiKeyResponses"] = {"approved": [key[-20:]], "rejected": []}
        files.write_atomically(home / ".claude.json", _encode(state), durable=False)

        name = _project_name(launch)
        conversations = self.users_home(launch) / "projects" / name[:_MAX_PROJECT_NAME]
        link = home / "projects" / (name if len(name) <= _MAX_PROJECT_NAME else "")
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(conversations)
        return conversations, _WHEN_CONFINED

    def _state_file(self, launch: Launch) -> Path:
        moved = self.variable(launch, self.home_variable)
        return (self.users_home(launch) if moved else Path.home()) / ".claude.json"

    def _trust(self, launch: Launch, state: dict[str, Any]) -> bool:
        """Says whether that changed anything."""
        projects = state.setdefault("projects", {})
        entries = [projects.setdefault(folder, {}) for folder in self.folders_to_trust(launch)]
        untrusted = [entry for entry in entries if not entry.get("hasTrustDialogAccepted")]
        for entry in untrusted:
            entry["hasTrustDialogAccepted"] = True
        return bool(untrusted)


PRESET = Claude()


def _project_name(launch: Launch) -> str:
    """As JavaScript would replace, which counts a character beyond U+FFFF as two."""
    path = re.sub("[\U00010000-\U0010ffff]", "--", os.path.realpath(launch.workspace))
    return re.sub("[^a-zA-Z0-9]", "-", path)


def _read_state(file: Path) -> dict[str, Any] | None:
    """None for a file that is not understood, which must then be left as it is."""
    with suppress(ValueError):
        state = json.loads(file.read_bytes()) if file.exists() else {}
        if isinstance(state, dict) and isinstance(state.get("projects", {}), dict):
            return state
    Log("session").warn("agent_settings_unreadable", f"{file} is not valid, so it is left alone")
    return None


def _encode(state: dict[str, Any]) -> bytes:
    return json.dumps(state, indent=2, ensure_ascii=False).encode(errors="backslashreplace")


@contextmanager
def _claudes_own_lock(file: Path) -> Iterator[None]:
    """A folder beside the file. One that stays for long was left by a crash."""
    lock, deadline = Path(f"{file}.lock"), time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            lock.mkdir(parents=True)
            break
        time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(OSError):
            lock.rmdir()
