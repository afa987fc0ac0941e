"""OpenAI's Codex CLI."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec

from groundcrew.agents.model import Launch
from groundcrew.agents.preset import Preset
from groundcrew.foundation import files, names, untrusted
from groundcrew.sandbox.runners import runner

_MAX_FIRST_LINE_BYTES = 1 << 20
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class _Conversation(msgspec.Struct):
    id: str
    cwd: str


class _FirstLine(msgspec.Struct):
    payload: _Conversation


class Codex(Preset):
    variables = re.compile(r"OPENAI_\w+|CODEX_(API_KEY|CA_CERTIFICATE)")
    hosts = ("api.openai.com", "auth.openai.com", "chatgpt.com")
    base_url_variable = "OPENAI_BASE_URL"
    usual_home = ".codex"
    home_variable = "CODEX_HOME"
    login_file = "auth.json"
    customisations = ("AGENTS.md", "AGENTS.override.md", "prompts", "rules", "skills")

    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        profile = launch.profile
        folders = map(_toml, self.folders_to_trust(launch))
        trusted = ", ".join(f'{folder}={{trust_level="trusted"}}' for folder in folders)
        settings = [
            f"projects={{ {trusted} }}",
            "allow_login_shell=false",  # one would reset PATH, and lose crew
            "check_for_update_on_startup=false",
            *([f"model_reasoning_effort={_toml(profile.effort)}"] if profile.effort else []),
        ]
        words = [
            "codex resume" if reopens else "codex",
            "--no-daemon",
            profile.model and "-m {{model}}",
            *(f"-c {shlex.quote(setting)}" for setting in settings),
            "--dangerously-bypass-approvals-and-sandbox" if confined else None,
            "{{sessionId}}" if reopens else None,
            "-- {{prompt}}",
        ]
        return " ".join(filter(None, words))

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
        here = os.path.realpath(launch.workspace)
        for conversation in filter(None, map(_conversation_in, rollouts)):
            if os.path.realpath(conversation.cwd) == here and _UUID.fullmatch(conversation.id):
                return conversation.id
        return None

    def prepare_unconfined(self, launch: Launch) -> None:
        """Its command line says all."""

    def prepare_confined(self, launch: Launch, home: Path) -> tuple[Path, dict[str, str]]:
        # A copy, since it notes there what it has shown.
        if (settings := self.users_home(launch) / "config.toml").is_file():
            files.write_atomically(home / "config.toml", settings.read_bytes(), durable=False)
        conversations = self._confined_conversations(launch)
        (home / "sessions").symlink_to(conversations)
        return conversations, {}

    def _confined_conversations(self, launch: Launch) -> Path:
        """A folder a workspace, so that an agent reads no conversation but its own."""
        stem = names.file_stem(os.path.realpath(launch.workspace))
        return self.users_home(launch) / "sessions/groundcrew" / stem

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


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
