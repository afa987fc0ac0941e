"""Which repos a Markdown description names, and which task it comes after."""

import re
from collections.abc import Callable, Iterator

_KEY = r"(?:repos?|repository|repositories)"
_BULLET = r"(?:[-*+]|\d+[.)])\s"
_DESIGNATION, _AFTER = (
    re.compile(rf"(?:{_BULLET})?[\s#|*_`]*{key}[\s*_`]*:(?!//)(?P<names>.*)", re.IGNORECASE)
    for key in (_KEY, "after")
)
# ENG-12, #12, api#12 or acme/api#12; or any id behind the name of its source.
_TASK = re.compile(r"[A-Za-z]\w*-\d+|[\w./-]*#\d+|[A-Za-z][\w-]*:\w\S*")
# What follows the host in a link to an issue of GitHub, Jira or Linear.
_ISSUE_PATH = re.compile(
    r"(?P<repo>[\w.-]+/[\w.-]+)/issues/(?P<number>\d+)"
    r"|(?:browse|[\w-]+/issue)/(?P<key>\w+-\d+)(?:/.*)?"
)
_ITEM = re.compile(rf"{_BULLET}(?P<names>.*)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_HIDDEN = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)|<!--[^\n<]*?-->", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_REMARK = re.compile(r"\([^()]*\)")
_CLONE_URL = re.compile(r"(?:\w+://[^/]+/|git@[^:]+:)(?P<path>[^?#]+?)(?:\.git)?/?(?:[?#].*)?")


def designated_repos(description: str) -> list[str]:
    return _designated(description, _DESIGNATION, _names)


def designated_parents(description: str) -> list[str]:
    return _designated(description, _AFTER, _task_names)


def _designated(
    description: str, key: re.Pattern[str], names_in: Callable[[str], list[str]]
) -> list[str]:
    """The names on the lines with that key, or in a list right below an empty one."""
    names: list[str] = []
    in_list = False
    for line in _prose_lines(description):
        if designation := key.match(line):
            names += names_in(designation["names"])
            in_list = not _names(designation["names"])
        elif in_list and (item := _ITEM.match(line)):
            names += names_in(item["names"])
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


def _task_names(text: str) -> list[str]:
    """Only ids at the very start count: bug reports are full of "After: the page loads"."""
    found = []
    for name in _names(text):
        if link := _ISSUE_PATH.fullmatch(name):
            found.append(link["key"] or f"{link['repo']}#{link['number']}")
        elif _TASK.fullmatch(name):
            found.append(name)
        else:
            break
    return found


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
