"""Converts v1's agent definitions to profiles."""

import re
import shlex

from groundcrew.config.model import PRESET_NAMES
from groundcrew.setup import placeholders
from groundcrew.setup.v1_ledger import Key, Ledger, dotted

_LITERAL_WORD = r"""(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")*"""
_EXPORT = re.compile(
    rf"\s*export[ \t]+([A-Za-z_]\w*)=({_LITERAL_WORD})[ \t]*(?:;|&&|\n|$)\s*", re.ASCII
)
_SECRET_NAME = re.compile(r"(^|_)(TOKEN|SECRET|PASSWORD|API_?KEY|ACCESS_KEY)$", re.IGNORECASE)


def convert_agents(ledger: Ledger) -> None:
    definitions = ledger.peek(("agents", "definitions"))
    for name in list(definitions) if isinstance(definitions, dict) else []:
        if isinstance(definitions[name], dict):
            _convert_definition(ledger, name)

    default = ledger.take(("agents", "default"))
    profiles = ledger.new.get("agents", {}).get("profiles", {})
    if default in PRESET_NAMES and default not in profiles:
        ledger.put("agents.default", ("agents", "profiles", default), {})
    if default in (*profiles, *PRESET_NAMES):
        ledger.put("agents.default", ("agents", "default"), default)
    else:
        ledger.drop("agents.default", default, f"no profile is named {default}")


def report_placeholders(ledger: Ledger, label: str, text: str, known: set[str]) -> None:
    for unknown in placeholders.unknown(text, known):
        ledger.note("review", label, f"v2 does not fill in {unknown}; reword that part")


def _convert_definition(ledger: Ledger, name: str) -> None:
    old, new = ("agents", "definitions", name), ("agents", "profiles", name)
    if ledger.peek((*old, "disabled")) is True:
        ledger.take(old)
        ledger.note("dropped", dotted(old), "it was disabled")
        return
    command, resume_arguments = ledger.take((*old, "cmd")), ledger.take((*old, "resumeArgs"))
    if not (isinstance(command, str) and command.strip()):
        if name not in PRESET_NAMES:
            ledger.note("dropped", dotted(old), "it has no cmd to convert, and is not a preset")
            return
        ledger.carry(old, new, {})
        why = "the preset reopens the exact conversation by itself"
        ledger.drop(dotted((*old, "resumeArgs")), resume_arguments, why)
    else:
        command = command.strip()
        ledger.carry(old, new, {})
        ledger.carry((*old, "cmd"), (*new, "command"), f"{command} {{{{prompt}}}}")
        report_placeholders(ledger, dotted((*new, "command")), command, set())
        if isinstance(resume_arguments, str):
            resume = f"{command} {resume_arguments} {{{{prompt}}}}"  # how feedback gets to it
            ledger.carry((*old, "resumeArgs"), (*new, "resume"), resume)
        else:
            ledger.drop(dotted((*old, "resumeArgs")), resume_arguments, "it is not text")
    _convert_pre_launch(ledger, (*old, "preLaunch"), new)


def _convert_pre_launch(ledger: Ledger, old: Key, profile: Key) -> None:
    script = ledger.take(old)
    variables = _exports(script) if isinstance(script, str) else None
    if not variables:
        ledger.drop(dotted(old), script, "it does more than `export NAME=literal`")
        return
    secrets = [name for name in variables if _SECRET_NAME.search(name)]
    if secrets:
        ledger.put(dotted(old), (*profile, "passEnvironment"), secrets)
    for name, value in variables.items():
        shared = ledger.new.get("workspace", {}).get("environment", {})
        if name in secrets:
            detail = (
                f"{name} looks like a secret, which no config holds; export it in your shell, "
                f"and {dotted(profile)}.passEnvironment lets it through"
            )
            ledger.note("dropped", dotted(old), detail)
            continue
        # Two agents may have given one variable different values.
        owner = ("workspace",) if shared.get(name, value) == value else profile
        ledger.put(dotted(old), (*owner, "environment", name), value)
        ledger.note("moved", dotted(old), f"{name} is now in {dotted(owner)}.environment")


def _exports(script: str) -> dict[str, str] | None:
    """The variables that the script sets, if setting literal ones is all it does."""
    variables, position = {}, 0
    while position < len(script):
        if not (found := _EXPORT.match(script, position)):
            return None
        variables[found[1]] = "".join(shlex.split(found[2]))
        position = found.end()
    return variables
