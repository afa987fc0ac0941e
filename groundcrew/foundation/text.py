"""Wording shared by messages, and other people's text made safe to show."""

import os
import re
from collections.abc import Collection, Sequence

# Control characters, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spells out whatever a terminal would act on, as in `\\x1b`. Line breaks stay."""
    text = text.replace("\r\n", "\n").replace("\t", " ")
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def without_logins(text: str) -> str:
    """Its URLs lose their passwords, tokens and signatures, and their users, which may be tokens.

    The user of ssh is only a name, without which the URL would not work.
    """
    if "://" not in text:
        return text
    text = re.sub(r"(ssh(?:\+git)?://[^/\s:@]*):[^/\s]*@", r"\1@", text)
    text = re.sub(r"(?<=://)(?<!ssh://)(?<!ssh\+git://)[^/\s]*@", "", text)
    names = r"[\w-]*(token|password|secret|key|signature)|sig|jwt|x-(amz|goog)-[\w-]+"
    return re.sub(rf"(?i)(?<=[?&])({names})=[^\s&'\"]*", "", text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_bytes(size: int) -> str:
    for unit, name in ((10**9, "GB"), (10**6, "MB")):
        if size >= unit:
            return f"{size / unit:,.1f} {name}"
    return f"{-(-size // 1000)} kB"


def abbreviated(path: os.PathLike[str] | str) -> str:
    """With `~` for the home folder."""
    home, text = os.path.expanduser("~"), os.fspath(path)
    return "~" + text.removeprefix(home) if f"{text}/".startswith(f"{home}/") else text


def some_of(items: Sequence[str], most: int = 3) -> str:
    more = len(items) - most
    return ", ".join(items[:most]) + (f" and {more:,} more" if more > 0 else "")


def unknown_placeholders(template: str, known: Collection[str]) -> list[str]:
    """The `{{names}}` in it that nothing will fill in."""
    found = dict.fromkeys(re.findall(r"\{\{\s*(\w+)\s*\}\}", template))
    return ["{{" + name + "}}" for name in found if name not in known]
