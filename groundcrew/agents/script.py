"""Turns a profile's shell text into a script in which each placeholder is one literal argument."""

import os
import re
import shlex
from collections.abc import Mapping
from functools import lru_cache

from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError

PLACEHOLDERS = ("prompt", "model", "sessionId")
_PLACEHOLDER = re.compile(r"\{\{\s*(" + "|".join(PLACEHOLDERS) + r")\s*\}\}")
_TOKEN = re.compile(rf"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|{_PLACEHOLDER.pattern}""", re.DOTALL)
_PLAIN_WORD = re.compile(r"[^$`(){}<>|&;*?\[!]+")
_SHELL_WORDS = re.compile(
    r"[.:]|source|cd|export|unset|set|eval|command|trap|ulimit|umask|read|exit|wait"
    r"|if|for|while|until|case"
)
# The shell gets its agent's signals too. If it died of one, the session would end at once.
_OUTLAST_SIGNALS = "trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP\n"


def render(template: str, values: Mapping[str, str]) -> str:
    """The values go into variables, so the shell never reads them as code."""

    def refer(token: re.Match[str]) -> str:
        if token[1]:
            return f'"$crew_{token[1]}"'
        quote, inside = token[0][0], token[0][1:-1]
        if whole := _PLACEHOLDER.fullmatch(inside):
            return f'"$crew_{whole[1]}"'
        if "prompt" in _PLACEHOLDER.findall(inside):
            # As in `sh -c 'agent {{prompt}}'`, where a second shell would run the task's text.
            raise CrewError(
                f"{{{{prompt}}}} is inside the quoted text {token[0]}. Give it as an argument of "
                "its own; to add words to the prompt, use prompts.initial."
            )
        return _PLACEHOLDER.sub(rf'{quote}"$crew_\1"{quote}', token[0])

    assignments = "".join(f"crew_{name}={shlex.quote(value)}\n" for name, value in values.items())
    return f"{_OUTLAST_SIGNALS}{assignments}{_TOKEN.sub(refer, template)}\n"


@lru_cache(64)
def first_program(template: str) -> str | None:
    """The executable that the text starts, where that is plain to see."""
    lexer = shlex.shlex(template, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        program = next(w for w in lexer if w != "exec" and not re.match(r"\w+=", w))
    except (ValueError, StopIteration):
        return None
    plain = _PLAIN_WORD.fullmatch(program) and not _SHELL_WORDS.fullmatch(program)
    return program if plain else None


def missing_program(template: str, path: str, cwd: str = "") -> str | None:
    """The executable that the text starts, if it is not there. Unsure counts as there."""
    program = first_program(template)
    if program is None or "PATH=" in template:
        return None
    located = os.path.join(cwd, os.path.expanduser(program)) if "/" in program else program
    return None if process.find_program(located, path) else program
