"""What a stand-in server is to answer."""

import json
import threading
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ...strict_yaml import BadYaml
from ..data import written
from ..wildcards import ANY_TEXT, Expected
from .messages import HEADER, Message

STATUSES = range(200, 600)
KEYS = {"status": int, "headers": dict, "body": object, "delay": int | float, "hang up": bool}


@dataclass
class Answer:
    status: int
    message: Message
    #: In seconds.
    delay: float = 0
    hangs_up: bool = False


def read_answer(text: str) -> Answer:
    """Raises `BadYaml`."""
    keys: Any = written(text)
    if not isinstance(keys, dict) or not keys:
        raise BadYaml(f"an answer is a mapping with some of: {', '.join(KEYS)}")
    for key, value in keys.items():
        if key not in KEYS:
            raise BadYaml(f'an answer has no "{key}"; use {", ".join(KEYS)}')
        if not isinstance(value, KEYS[key]):
            raise BadYaml(f'"{key}" cannot be {value!r}')
    if (status := keys.get("status", 200)) not in STATUSES:
        raise BadYaml(f"a status is from 200 to 599, not {status}")
    headers = [
        (str(name), _text(value))
        for name, values in keys.get("headers", {}).items()
        for value in (values if isinstance(values, list) else [values])
    ]
    for name, value in headers:
        if not HEADER.fullmatch(f"{name}: {value}"):
            raise BadYaml(f"{name!r} with {value!r} is not a header")
    message = Message(str(status), headers, _text(keys.get("body", "")))
    return Answer(status, message, keys.get("delay", 0), keys.get("hang up", False))


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def is_request(pattern: str, request: Message) -> bool:
    """A pattern with no "?" takes any query, and one with no "%" takes any encoding."""
    line = request.title if "?" in pattern else request.title.partition("?")[0]
    return Expected(pattern + "\n").fits(f"{line if '%' in pattern else unquote(line)}\n")


class Script:
    def __init__(self) -> None:
        self._answers: dict[str, list[Answer]] = {}
        self._given: dict[str, int] = {}
        self._lock = threading.Lock()

    @property
    def patterns(self) -> list[str]:
        return list(self._answers)

    def add(self, pattern: str, answer: Answer) -> None:
        with self._lock:
            self._answers.setdefault(pattern, []).append(answer)

    def answer_to(self, request: Message) -> Answer | None:
        """Of the pattern that says most. Its answers come in turn, and then the last one again."""
        with self._lock:
            fitting = [pattern for pattern in self._answers if is_request(pattern, request)]
            if not fitting:
                return None
            pattern = max(fitting, key=lambda each: len(each.replace(ANY_TEXT, "")))
            answers = self._answers[pattern]
            given = self._given[pattern] = min(self._given.get(pattern, 0) + 1, len(answers))
            return answers[given - 1]
