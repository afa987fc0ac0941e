"""Finds the `{{names}}` in a template that nothing will fill in."""

import re
from collections.abc import Collection

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")

OF_A_PROMPT = ("id", "title", "description", "repos")
OF_A_COMMAND = ("prompt", "model", "sessionId")


def unknown(text: str, known: Collection[str]) -> list[str]:
    found = dict.fromkeys(_PLACEHOLDER.findall(text))
    return [f"{{{{{name}}}}}" for name in found if name not in known]
