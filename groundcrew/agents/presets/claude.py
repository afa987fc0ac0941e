"""Claude Code."""

import json
import os
import re
import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groundcrew.agents import repo_files
from groundcrew.agents.model import Launch
from groundcrew.agents.preset import Preset
from groundcrew.foundation import files
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log
from groundcrew.git.layout import TaskWorktree
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.policy import read
from groundcrew.sandbox.supervisor.logins import Login
from groundcrew.session import signs

if TYPE_CHECKING:
    from groundcrew.sandbox.grants.builder import PolicyBuilder

_SETTINGS = "claude.json"
_INSTRUCTIONS = "instructions.md"
_UNATTENDED = {"skipDangerousModePermissionPrompt": True, "enableAllProjectMcpServers": True}
_HOOKS = ("UserPromptSubmit", "PostToolUse", "PermissionRequest", "Stop", "StopFailure")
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
_IMPORTS_APPROVED = (
    "hasClaudeMdExternalIncludesApproved",
    "hasClaudeMdExternalIncludesWarningShown",
)
_IMPORT = r"(?<!\S)@((?:\\ |[^\s#])+)"
_CODE = r"(?s)```.*?```|`[^`\n]*`"
_MAX_IMPORT_DEPTH = 5
_PATH_RULE = r"(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\((?!//|~)(.+)\)"


class Claude(Preset):
    variables = (
        r"ANTHROPIC_\w+|DISABLE_(TELEMETRY|ERROR_REPORTING)|MAX_THINKING_TOKENS"
        r"|CLAUDE_CODE_(OAUTH_TOKEN|(USE|DISABLE|ENABLE|MAX)_\w+)"
    )
    session_variables = (
        r"CLAUDECODE|CLAUDE_(PID|EFFORT|PROJECT_DIR|ENV_FILE|JOB_DIR|BG_\w+|AGENT_SDK_\w+)"
        r"|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|(SESSION|CHILD|MESSAGING|STARTER|PERSONS)_\w+)"
    )
    side_hosts = ("downloads.claude.ai", "*.datadoghq.com", "*.sentry.io", "statsig.anthropic.com")
    hosts = ("api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai")
    base_url_variable = "ANTHROPIC_BASE_URL"
    prompt_sign = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}\N{NO-BREAK SPACE}"
    usual_home = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    transcript_format = "claude"
    login_file = ".credentials.json"
    customisations = (
        *("settings.json", "CLAUDE.md", "keybindings.json", "agents", "commands", "hooks"),
        *("output-styles", "plugins", "rules", "skills"),
    )

    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        profile = launch.profile
        instructions = shlex.quote(str(launch.settings_folder / _INSTRUCTIONS))
        words = [
            "claude --resume {{sessionId}}" if reopens else "claude --session-id {{sessionId}}",
            profile.model and "--model {{model}}",
            profile.effort and f"--effort {shlex.quote(profile.effort)}",
            *(f"--add-dir {shlex.quote(str(folder))}" for folder in launch.further_folders),
            f"--settings {shlex.quote(str(launch.settings_folder / _SETTINGS))}",
            f"--append-system-prompt-file {instructions}" if _agents_files(launch) else None,
            "--dangerously-skip-permissions" if confined else None,
            _PROMPT,
        ]
        return " ".join(filter(None, words))

    def find_conversation(self, launch: Launch) -> str | None:
        projects, name = self.users_home(launch) / "projects", _project_name(launch)
        short = name[:_MAX_PROJECT_NAME]
        pattern = f"{short}*/" if short == name else f"{short}*/**/"
        saved = launch.session_id and any(projects.glob(f"{pattern}{launch.session_id}.jsonl"))
        return launch.session_id if saved else None

    def transcript_folders(self, launch: Launch, since: float) -> list[Path]:
        projects, name = self.users_home(launch) / "projects", _project_name(launch)
        start = name[:_MAX_PROJECT_NAME]
        return [projects / it for it in files.names_in(projects) if it.startswith(start)]

    def configure(self, launch: Launch, *, confined: bool) -> dict[str, str]:
        settings = {
            "permissions": {"deny": list(_deny_rules(launch))},
            # It runs these as well as the user's and the repo's.
            "hooks": {event: [{"hooks": [_leaving(launch, event)]}] for event in _HOOKS},
            "statusLine": self._status_line(launch),
        }
        self.write_settings(
            launch, _SETTINGS, json.dumps(settings | (_UNATTENDED if confined else {}))
        )
        self.write_settings(launch, _INSTRUCTIONS, "\n\n".join(_agents_files(launch)))
        return {
            "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
            # Else it spends tokens on a title, and tells of them only when it exits.
            "CLAUDE_CODE_DISABLE_TERMINAL_TITLE": "1",
        }

    def whereabouts(self, launch: Launch, *, confined: bool) -> signs.Whereabouts:
        users = self.users_home(launch)
        own = _project_name(launch)[:_MAX_PROJECT_NAME] if confined else ""
        return signs.Whereabouts(
            cli="claude",
            cwd=str(launch.cwd),
            home=str(SandboxFolder(launch.session).agent_home if confined else users),
            conversations=str(users / "projects" / own),
        )

    def login(self, launch: Launch) -> Login:
        # It asks no model. `auth status` renews too, but may exit before it has saved the token.
        usage = ["claude", "--safe-mode", "--no-session-persistence", "-p", "/usage"]
        renewal = self.renewal(launch, usage, expiry=["claudeAiOauth", "expiresAt"])
        return Login(super().login(launch).file, {"refreshToken": None}, renewal)

    def prepare_unconfined(self, launch: Launch) -> None:
        file = self._state_file(launch).resolve()
        with Lock("claude-settings"), _claudes_own_lock(self._state_file(launch)):
            state = _read_state(file)
            # To claude, a worktree is a part of its clone.
            clones = [str(_clone_of(checkout)) for checkout in launch.checkouts]
            if state is not None and _trust(state, [*self.folders_to_trust(launch), *clones]):
                mode = file.stat().st_mode & 0o777 if file.exists() else 0o600
                files.write_atomically(file, _encode(state), mode=mode)

    def prepare_confined(self, launch: Launch, home: Path, sandbox: "PolicyBuilder") -> Path:
        state = _read_state(self._state_file(launch)) or {}
        state |= {"projects": {}, "githubRepoPaths": {}, "hasCompletedOnboarding": True}
        _trust(state, self.folders_to_trust(launch))
        for project in state["projects"].values():
            project |= dict.fromkeys(_IMPORTS_APPROVED, True)
        # It asks whether to use a key from the environment. With no login, there is no choice.
        if (key := self.variable(launch, "ANTHROPIC_API_KEY")) and "oauthAccount" not in state:
            state["customApiKeyResponses"] = {"approved": [key[-20:]], "rejected": []}
        files.write_atomically(home / ".claude.json", _encode(state), durable=False)

        name = _project_name(launch)
        conversations = self.users_home(launch) / "projects" / name[:_MAX_PROJECT_NAME]
        link = home / "projects" / (name if len(name) <= _MAX_PROJECT_NAME else "")
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(conversations)
        sandbox.grants += read(*_imported(self.users_home(launch)))
        sandbox.environment |= _WHEN_CONFINED
        return conversations

    def _status_line(self, launch: Launch) -> dict[str, Any]:
        """Only it is told the share of usage. There can be one, so it runs the one it replaces."""
        names = ("settings.local.json", "settings.json")
        documents = [repo_files.text(launch, launch.cwd / ".claude" / name) for name in names]
        documents.append(repo_files.users_text(self.users_home(launch) / "settings.json"))
        ours = _leaving(launch, "statusLine")
        for theirs in (repo_files.setting(it, "statusLine") for it in documents):
            if isinstance(theirs, dict) and isinstance(theirs.get("command"), str):
                given = 'printf "%s\\n" "$crew_input" |'
                both = f"{given} {ours['command']}\n{given} eval {shlex.quote(theirs['command'])}"
                return theirs | {"command": f"crew_input=$(cat)\n{both}"}
        return ours

    def _state_file(self, launch: Launch) -> Path:
        moved = self.variable(launch, self.home_variable)
        return (self.users_home(launch) if moved else Path.home()) / ".claude.json"


PRESET = Claude()


def _leaving(launch: Launch, sign: str) -> dict[str, str]:
    return {"type": "command", "command": signs.leaving(launch.folder, sign)}


def _trust(state: dict[str, Any], folders: list[str]) -> bool:
    """Says whether that changed anything."""
    projects = state.setdefault("projects", {})
    entries = [projects.setdefault(folder, {}) for folder in folders]
    untrusted = [entry for entry in entries if not entry.get("hasTrustDialogAccepted")]
    for entry in untrusted:
        entry["hasTrustDialogAccepted"] = True
    return bool(untrusted)


def _agents_files(launch: Launch) -> list[str]:
    """It takes AGENTS.md in place of CLAUDE.md, but only in the folder where it starts."""
    without = [
        folder
        for folder in launch.other_projects
        if not any(os.path.exists(folder / name) for name in ("CLAUDE.md", ".claude/CLAUDE.md"))
    ]
    return repo_files.instructions(launch, without, ["AGENTS.md"])


def _clone_of(checkout: TaskWorktree) -> Path:
    """A git folder that is kept apart must not make its neighbours trusted."""
    return checkout.common.parent if checkout.common.name == ".git" else checkout.common


def _deny_rules(launch: Launch) -> Iterator[str]:
    """Those that it would not read: of each folder but its own, and the clones' local ones."""
    documents = list(repo_files.beyond_start(launch, ".claude/settings.json").items())
    for checkout in launch.checkouts:
        local = repo_files.users_text(_clone_of(checkout) / ".claude/settings.local.json")
        documents.append((checkout.worktree.resolve(), local))
    for folder, document in documents:
        for rule in repo_files.listed(document, "permissions", "deny"):
            yield _anchored(rule, folder)


def _anchored(rule: str, folder: Path) -> str:
    """A rule's path is a gitignore pattern, which `//` starts at the root of the machine."""
    if not (found := re.fullmatch(_PATH_RULE, rule)):
        return rule
    pattern = found[2].removeprefix("./")
    anywhere = "" if "/" in pattern.rstrip("/") else "**/"
    literal = re.sub(r"[][*?]", r"\\\g<0>", str(folder))
    return f"{found[1]}(/{literal}/{anywhere}{pattern.lstrip('/')})"


def _imported(users: Path) -> list[Path]:
    """Only what the user's own files import: an agent can write a repo's."""
    seen: set[Path] = set()
    level = {users / "CLAUDE.md", *users.glob("rules/**/*.md")}
    for _ in range(_MAX_IMPORT_DEPTH):
        level = {imported for file in level for imported in _imports_of(file)} - seen
        seen |= level
    return sorted(seen)


def _imports_of(file: Path) -> Iterator[Path]:
    for name in re.findall(_IMPORT, re.sub(_CODE, "", repo_files.users_text(file))):
        for folder in (file.parent, file.resolve().parent):
            path = os.path.normpath(folder / os.path.expanduser(name.replace("\\ ", " ")))
            if os.path.isfile(path):
                yield Path(path)


def _project_name(launch: Launch) -> str:
    """As JavaScript would replace, which counts a character beyond U+FFFF as two."""
    path = re.sub("[\U00010000-\U0010ffff]", "--", str(launch.cwd))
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
