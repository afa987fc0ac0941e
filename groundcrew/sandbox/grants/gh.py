"""The settings of a confined gh: the user's own, with the gate in place of a token.

They are picked out as text, since a YAML parser would slow every launch.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from groundcrew.foundation import files
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.grants import machine, variables
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.policy import Grant, read, write
from groundcrew.sandbox.runners import runner
from groundcrew.sandbox.supervisor.settings import GhLogin

_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_PLACEHOLDER = "groundcrew-adds-the-token-outside-the-sandbox"
# gh can reach a socket only by a path of about a hundred bytes.
_SHORT_PATH = "/tmp/.groundcrew-gh"
# A key at the top, with all the lines that belong to it.
_ENTRY = re.compile(r"""^["']?(\w[\w.-]*)["']?:.*\n(?:(?:[ \t#}].*)?\n)*""", re.MULTILINE)
_HARMLESS = re.compile(
    r"aliases|git_protocol|editor|prompt|prefer_editor_prompt|pager|browser|color_labels|spinner"
    r"|accessible_(colors|prompter)"
)
_HARMLESS_OF_HOST = re.compile(r"^[ \t]+((?:user|git_protocol): *[\w-]+) *$", re.MULTILINE)


def give_login(builder: PolicyBuilder) -> None:
    """For a profile that holds it. `GITHUB_TOKEN` is the GitHub source's, and stays out."""
    builder.environment = _login_variables(os.environ) | builder.environment
    builder.grants += read(*machine.gh_settings(builder.environment))


def lead_to_gate(builder: PolicyBuilder, folder: SandboxFolder) -> GhLogin:
    chosen = _login_variables(builder.environment)
    environment = os.environ | chosen
    users, hosts_file = machine.gh_settings(environment)
    socket = _SHORT_PATH if runner.HAS_NAMESPACES else str(folder.gh_socket)
    kept = [
        text for key, text in _entries(users / "config.yml").items() if _HARMLESS.fullmatch(key)
    ]
    quoted = socket.replace("'", "''")
    settings = "".join([*kept, 'version: "1"\n', f"http_unix_socket: '{quoted}'\n"])
    logins = _logins(hosts_file, environment)

    folder.gh_settings.mkdir(mode=0o700)
    for name, text in (("config.yml", settings), ("hosts.yml", "".join(logins.values()))):
        files.write_atomically(folder.gh_settings / name, text.encode(), durable=False)
    builder.grants += write(folder.gh_settings)
    if runner.HAS_NAMESPACES:
        builder.grants.append(Grant(socket, "read", str(folder.gh_socket)))
    else:
        builder.sockets.append(socket)
    builder.environment["GH_CONFIG_DIR"] = str(folder.gh_settings)
    # Each would be a refusal in status.
    builder.environment |= {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "0"}
    return GhLogin(list(logins), chosen)


def _login_variables(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: environment[name] for name in variables.GH_LOGIN if name in environment}


def _logins(hosts_file: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """An entry of hosts.yml for each host."""
    known = {host.lower(): text for host, text in _entries(hosts_file).items()}
    if chosen := environment.get("GH_HOST"):
        known.setdefault(chosen.lower(), "")
    if not known or any(map(environment.get, _TOKENS)):
        known.setdefault("github.com", "")
    entries = {}
    for host, text in known.items():
        lines = [f"{host}:", *_HARMLESS_OF_HOST.findall(text), f"oauth_token: {_PLACEHOLDER}"]
        entries[host] = "\n    ".join(lines) + "\n"
    return entries


def _entries(file: Path) -> dict[str, str]:
    text = files.read(file).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return {found[1]: found[0] for found in _ENTRY.finditer(f"{text}\n")}
