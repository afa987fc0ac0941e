"""Which repos a Markdown description names."""

import re
from collections.abc import Iterator

_KEY = r"(?:repos?|repository|repositories)"
_BULLET = r"(?:[-*+]|\d+[.)])\s"
_DESIGNATION = re.compile(
    rf"(?:{_BULLET})?[\s#|*_`]*{_KEY}[\s*_`]*:(?!//)(?P<names>.*)", re.IGNORECASE
)
_ITEM = re.compile(rf"{_BULLET}(?P<names>.*)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_HIDDEN = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)|<!--[^\n<]*?-->", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_REMARK = re.compile(r"\([^()]*\)")
_CLONE_URL = re.compile(r"(?:\w+://[^/]+/|git@[^:]+:)(?P<path>[^?#]+?)(?:\.git)?/?(?:[?#].*)?")


def designated_repos(description: str) -> list[str]:
    """The names on `Repos:` lines, or in a list right below an empty one."""
    names: list[str] = []
    in_list = False
    for line in _prose_lines(description):
        if designation := _DESIGNATION.match(line):
            found = _names(designation["names"])
            names += found
            in_list = not found
        elif in_list and (item := _ITEM.match(line)):
            names += _names(item["names"])
        elif line:
            in_list = False
    return list(dict.fromkeys(names))


def _prose_lines(description: str) -> Iterator[str]:
    """Pasted output and a template's hidden hints designate nothing."""
    fence = ""
    for line in map(str.strip, _HIDDEN.sub("", description.lstrip("\ufeff")).splitlines()):
        if fence:
            if line.startswith(fence):
                fence = ""
        elif opening := _FENCE.match(line):
            fence = opening[0]
        else:
            yield line


def _names(text: str) -> list[str]:
    text = _REMARK.sub(" ", _LINK.sub(r"\1", text)).replace("\\", "")
    names = []
    for word in re.split(r"[\s,;|]+", text):
        name = word.rstrip(".").strip("*`<>\"'")
        if name.startswith("_") and name.endswith("_"):
            name = name.strip("_")
        if url := _CLONE_URL.fullmatch(name):
            name = url["path"]
        if name and name not in ("and", "&"):
            names.append(name)
    return names
