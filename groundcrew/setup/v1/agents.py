"""Converts v1's agent definitions to profiles."""

import re
import shlex

from groundcrew.config.model import PRESET_NAMES
from groundcrew.foundation.text import unknown_placeholders
from groundcrew.setup.v1.conversion import Conversion, Key, dotted

_LITERAL_WORD = r"""(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")*"""
_EXPORT = re.compile(
    rf"\s*export[ \t]+([A-Za-z_]\w*)=({_LITERAL_WORD})[ \t]*(?:;|&&|\n|$)\s*", re.ASCII
)
_SECRET_NAME = re.compile(r"(^|_)(TOKEN|SECRET|PASSWORD|API_?KEY|ACCESS_KEY)$", re.IGNORECASE)


def convert_agents(conversion: Conversion) -> None:
    definitions = conversion.peek(("agents", "definitions"))
    for name in list(definitions) if isinstance(definitions, dict) else []:
        if isinstance(definitions[name], dict):
            _convert_definition(conversion, name)

    default = conversion.take(("agents", "default"))
    profiles = conversion.new.get("agents", {}).get("profiles", {})
    if default in PRESET_NAMES and default not in profiles:
        conversion.put("agents.default", ("agents", "profiles", default), {})
    if default in (*profiles, *PRESET_NAMES):
        conversion.put("agents.default", ("agents", "default"), default)
    else:
        conversion.drop("agents.default", default, f"no profile is named {default}")


def report_placeholders(conversion: Conversion, label: str, text: str, known: set[str]) -> None:
    for unknown in unknown_placeholders(text, known):
        conversion.note("review", label, f"v2 does not fill in {unknown}; reword that part")


def _convert_definition(conversion: Conversion, name: str) -> None:
    old, new = ("agents", "definitions", name), ("agents", "profiles", name)
    if conversion.peek((*old, "disabled")) is True:
        conversion.take(old)
        conversion.note("dropped", dotted(old), "it was disabled")
        return
    command, resume_arguments = (
        conversion.take((*old, "cmd")),
        conversion.take((*old, "resumeArgs")),
    )
    if not (isinstance(command, str) and command.strip()):
        if name not in PRESET_NAMES:
            conversion.note("dropped", dotted(old), "it has no cmd to convert, and is not a preset")
            return
        conversion.carry(old, new, {})
        why = "the preset reopens the exact conversation by itself"
        conversion.drop(dotted((*old, "resumeArgs")), resume_arguments, why)
    else:
        command = command.strip()
        conversion.carry(old, new, {})
        conversion.carry((*old, "cmd"), (*new, "command"), f"{command} {{{{prompt}}}}")
        report_placeholders(conversion, dotted((*new, "command")), command, set())
        if isinstance(resume_arguments, str):
            resume = f"{command} {resume_arguments} {{{{prompt}}}}"  # how feedback gets to it
            conversion.carry((*old, "resumeArgs"), (*new, "resume"), resume)
        else:
            conversion.drop(dotted((*old, "resumeArgs")), resume_arguments, "it is not text")
    _convert_pre_launch(conversion, (*old, "preLaunch"), new)


def _convert_pre_launch(conversion: Conversion, old: Key, profile: Key) -> None:
    script = conversion.take(old)
    variables = _exports(script) if isinstance(script, str) else None
    if not variables:
        conversion.drop(dotted(old), script, "it does more than `export NAME=literal`")
        return
    secrets = [name for name in variables if _SECRET_NAME.search(name)]
    if secrets:
        conversion.put(dotted(old), (*profile, "passEnvironment"), secrets)
    for name, value in variables.items():
        shared = conversion.new.get("workspace", {}).get("environment", {})
        if name in secrets:
            detail = (
                f"{name} looks like a secret, which no config holds; export it in your shell, "
                f"and {dotted(profile)}.passEnvironment lets it through"
            )
            conversion.note("dropped", dotted(old), detail)
            continue
        # Two agents may have given one variable different values.
        owner = ("workspace",) if shared.get(name, value) == value else profile
        conversion.put(dotted(old), (*owner, "environment", name), value)
        conversion.note("moved", dotted(old), f"{name} is now in {dotted(owner)}.environment")


def _exports(script: str) -> dict[str, str] | None:
    """The variables that the script sets, if setting literal ones is all it does."""
    variables, position = {}, 0
    while position < len(script):
        if not (found := _EXPORT.match(script, position)):
            return None
        variables[found[1]] = "".join(shlex.split(found[2]))
        position = found.end()
    return variables
