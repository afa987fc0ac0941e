"""The bookkeeping of a conversion: each v1 key is moved or dropped, and none goes unmentioned."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec

from groundcrew.config.model import Settings
from groundcrew.setup.v1.syntax import Computed

Key = tuple[str, ...]
# In the order of the report, which ends with what needs a look.
Action = Literal["renamed", "moved", "kept", "changed", "dropped", "computed", "review"]


class Note(msgspec.Struct, frozen=True):
    action: Action
    key: str
    detail: str


class Conversion:
    """Values are taken out of `old` and put into `new`. What is never taken counts as dropped."""

    def __init__(self, old: dict[str, Any]) -> None:
        self.new: dict[str, Any] = {}
        self.notes: list[Note] = []
        self._old = old

    def note(self, action: Action, key: str, detail: str) -> None:
        self.notes.append(Note(action, key, detail))

    def peek(self, key: Key) -> Any:
        value: Any = self._old
        for name in key:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def take(self, key: Key) -> Any:
        """None if the key is absent or computed."""
        parent = self.peek(key[:-1])
        value = parent.pop(key[-1], None) if isinstance(parent, dict) else None
        return self.literal(dotted(key), value)

    def literal(self, label: str, value: object) -> Any:
        if isinstance(value, Computed):
            detail = f"line {value.line} would have to be run; set it in the new config yourself"
            self.note("computed", label, detail)
            return None
        return value

    def take_items(self, key: Key) -> Iterator[tuple[str, Any]]:
        """The literal items of a list, each with its label."""
        items = self.take(key)
        if items is not None and not isinstance(items, list):
            self.note("dropped", dotted(key), "it is not a list")
            return
        for index, item in enumerate(items or []):
            label = f"{dotted(key)}[{index}]"
            if self.literal(label, item) is not None:
                yield label, item

    def put(self, label: str, key: Key, value: object) -> bool:
        """Whether v2 accepts the value there. If not, it is dropped."""
        trial: dict[str, Any] = {"workspace": {"baseDirectory": "."}}
        _store(trial, key, value)
        try:
            msgspec.convert(trial, Settings)
        except msgspec.ValidationError as error:
            known = "unknown field" not in str(error)
            why = f"{dotted(key)} cannot take its value" if known else "v2 has no such setting"
            self.note("dropped", label, why)
            return False
        _store(self.new, key, value)
        return True

    def carry(self, old: Key, new: Key, value: object) -> None:
        """Put what was taken from `old`, and say so if its name changes."""
        if value is not None and self.put(dotted(old), new, value) and old != new:
            self.note("renamed", dotted(old), f"now {dotted(new)}")

    def drop(self, label: str, value: object, why: str) -> None:
        """Names every key inside the value."""
        if isinstance(value, dict):
            for name, item in value.items():
                self.drop(f"{label}.{name}".lstrip("."), item, why)
        elif self.literal(label, value) is not None:
            self.note("dropped", label, why)

    def drop_the_rest(self) -> None:
        self.drop("", self._old, "v2 has no such setting")


def dotted(key: Key) -> str:
    return ".".join(key)


def _store(document: dict[str, Any], key: Key, value: object) -> None:
    for name in key[:-1]:
        document = document.setdefault(name, {})
    document[key[-1]] = value
