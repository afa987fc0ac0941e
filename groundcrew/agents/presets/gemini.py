"""Google's Gemini CLI."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from groundcrew.agents import repo_files
from groundcrew.agents.model import Launch
from groundcrew.agents.preset import Preset
from groundcrew.foundation import process, untrusted
from groundcrew.sandbox.runners import runner

if TYPE_CHECKING:
    from groundcrew.sandbox.grants.builder import PolicyBuilder

_POLICY = "repos.toml"
_DENY = '[[rule]]\ntoolName = {}\ndecision = "deny"\npriority = 999\n'
# In its shell it empties these two settings, so that no hook runs and ssh cannot start.
# The sandbox makes that needless. Its own calls of git stay as they are.
_GIT_AS_CONFIGURED = r"""
n=0
while [ -n "$GEMINI_CLI" ] && [ $n -lt "${GIT_CONFIG_COUNT:-0}" ]; do
    eval "pair=\$GIT_CONFIG_KEY_$n=\$GIT_CONFIG_VALUE_$n"
    case $pair in core.hooksPath= | core.sshCommand=) export GIT_CONFIG_KEY_$n=crew.unused; esac
    n=$((n + 1))
done
exec "$0" "$@"
"""


class Gemini(Preset):
    variables = (
        r"GEMINI_(API_KEY|MODEL|DEFAULT_AUTH_TYPE|CLI_CUSTOM_HEADERS)"
        r"|GOOGLE_(API_KEY|CLOUD_(PROJECT|PROJECT_ID|LOCATION)|GENAI_\w+|\w+_BASE_URL)"
    )
    session_variables = r"GEMINI_CLI(_(IN_SHELL|NO_RELAUNCH|IDE_\w+))?"
    hosts = (
        *("generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com"),
        "oauth2.googleapis.com",
    )
    base_url_variable = "GOOGLE_GEMINI_BASE_URL"
    side_hosts = ("play.googleapis.com",)
    # The variable stands for the user's home itself.
    usual_home = ""
    home_variable = "GEMINI_CLI_HOME"
    # Google's refresh tokens can be used again, so each agent renews its own copy.
    login_file = ".gemini/oauth_creds.json"
    transcript_format = "gemini"
    customisations = (
        *(".gemini/GEMINI.md", ".gemini/.env", ".gemini/agents", ".gemini/commands"),
        *(".gemini/extensions", ".gemini/hooks", ".gemini/policies", ".gemini/skills"),
        ".agents/skills",
    )
    copied = (".gemini/settings.json", ".gemini/state.json", ".gemini/google_accounts.json")

    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        words = [
            "gemini",
            "--resume {{sessionId}}" if reopens else "--session-id {{sessionId}}",
            launch.profile.model and "--model {{model}}",
            *(
                f"--include-directories {shlex.quote(str(folder))}"
                for folder in launch.further_folders
            ),
            *(f"--policy {shlex.quote(path)}" for path in self._policies(launch)),
            "--approval-mode=yolo" if confined else None,
        ]
        gemini = " ".join(filter(None, words))
        if reopens:
            # Its terminal interface would send the prompt before it has loaded the conversation.
            return f"{gemini} --prompt={{{{prompt}}}} && {gemini}"
        return f"{gemini} --prompt-interactive={{{{prompt}}}}"

    def find_conversation(self, launch: Launch) -> str | None:
        if not launch.session_id:
            return None
        usual = self.users_home(launch) / ".gemini/tmp"
        projects = self._confined_conversations(launch) if runner.is_on() else usual
        saved = projects.glob(f"*/chats/session-*-{launch.session_id[:8]}.json*")
        answered = any(b'"type":"gemini"' in (untrusted.read(file) or b"") for file in saved)
        return launch.session_id if answered else None

    def transcript_folders(self, launch: Launch, since: float) -> list[Path]:
        usual = self.users_home(launch).glob(".gemini/tmp/*/chats")
        return [self._confined_conversations(launch), *usual]

    def configure(self, launch: Launch, *, confined: bool) -> dict[str, str]:
        trusted = dict.fromkeys(self.folders_to_trust(launch), "TRUST_FOLDER")
        trust = self.write_settings(launch, "trusted.json", json.dumps(trusted))
        rules = (_DENY.format(json.dumps(tool, ensure_ascii=False)) for tool in _excluded(launch))
        self.write_settings(launch, _POLICY, "".join(rules))
        variables = {"GEMINI_CLI_TRUSTED_FOLDERS_PATH": str(trust)}
        chosen = repo_files.setting(self._settings(launch), "security", "auth", "selectedType")
        # It asks how to sign in, even when a key is all there is.
        if self.variable(launch, "GEMINI_API_KEY") and not chosen:
            variables["GEMINI_CLI_AUTH_OVERRIDE"] = "gemini-api-key"
        return variables

    def prepare_confined(self, launch: Launch, home: Path, sandbox: "PolicyBuilder") -> Path:
        conversations = self._confined_conversations(launch)
        (home / ".gemini").mkdir(exist_ok=True)
        (home / ".gemini/tmp").symlink_to(conversations)
        if git := process.find_program("git", sandbox.environment["PATH"]):
            sandbox.add_program("git", ["/bin/sh", "-c", _GIT_AS_CONFIGURED, git])
        return conversations

    def _settings(self, launch: Launch) -> str:
        return repo_files.users_text(self.users_home(launch) / ".gemini/settings.json")

    def _policies(self, launch: Launch) -> list[str]:
        """Naming one turns the user's own off, so they are named too."""
        if not _excluded(launch):
            return []
        users = repo_files.listed(self._settings(launch), "policyPaths")
        usual = str(self.users_home(launch) / ".gemini/policies")
        return [str(launch.settings_folder / _POLICY), *(users or [usual])]

    def _confined_conversations(self, launch: Launch) -> Path:
        return self.users_home(launch) / ".gemini/groundcrew" / self.workspace_name(launch)


PRESET = Gemini()


def _excluded(launch: Launch) -> list[str]:
    """The tools that are forbidden in folders whose settings it does not read."""
    documents = repo_files.beyond_start(launch, ".gemini/settings.json").values()
    return [tool for it in documents for tool in repo_files.listed(it, "tools", "exclude")]
