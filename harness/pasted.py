"""No-break spaces, which text copied from a web page or a chat has in place of ordinary ones.

One that stands where only a space can stand shows that its line was pasted, and all of that line's
become spaces. Any other may be meant, and stays.
"""

import re

NO_BREAK_SPACE = re.compile("[\u00a0\u2007\u202f]")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_QUOTED_IN_YAML = re.compile(rf"{_QUOTED.pattern}|\B'[^']*'")
_FENCES = ('"""', "```")
_IN_YAML_SYNTAX = re.compile(
    rf"(^|^\s*-|[:,{{\[]) *{NO_BREAK_SPACE.pattern}|{NO_BREAK_SPACE.pattern}\s*($|[#}}\]])"
)


def respaced_gherkin(lines: list[str]) -> list[str]:
    """What doc strings and table cells hold is left as it is."""
    respaced, fence = [], None
    for line in lines:
        text = line.strip()
        if fence:
            fence = None if text.startswith(fence) else fence
        elif text.startswith(_FENCES):
            fence = text[:3]
        elif not text.startswith("|") and NO_BREAK_SPACE.search(_QUOTED.sub("", text)):
            line = NO_BREAK_SPACE.sub(" ", line)
        respaced.append(line)
    return respaced


def respaced_yaml(text: str) -> str:
    return "\n".join(
        NO_BREAK_SPACE.sub(" ", line) if _IN_YAML_SYNTAX.search(_unquoted(line)) else line
        for line in text.split("\n")
    )


def is_pasted(command: str) -> bool:
    """A shell would take such a space as part of a word."""
    return bool(NO_BREAK_SPACE.search(_unquoted(command)))


def _unquoted(line: str) -> str:
    return _QUOTED_IN_YAML.sub('""', line)
