"""The file that a REPL writes for `/dump FILE`: the steps of its last turn."""

from pathlib import Path
from typing import Any

import msgspec

from ..errors import Breakdown
from ..turns import Call
from ..values import parse_json


class _Part(msgspec.Struct, rename="camel"):
    type: str
    tool_call_id: str | int | None = None
    tool_name: str | None = None
    input: Any = None
    output: Any = None
    error: Any = None
    text: str | None = None

    def __post_init__(self) -> None:
        if self.type == "tool-call" and (self.tool_call_id is None or not self.tool_name):
            raise ValueError("a tool-call needs `toolCallId` and `toolName`")


class _Step(msgspec.Struct):
    content: list[_Part]


def read_dump(path: Path) -> tuple[list[Call], str]:
    """The calls, and the text of the last step."""
    try:
        steps = msgspec.convert(parse_json(path.read_text("utf-8-sig")), list[_Step])
    except OSError as error:
        raise Breakdown(
            f"said that it wrote {path.name}, but {path} cannot be read ({error.strerror}); for "
            "a container, set `dump-folder` and `dump-folder-inside`, and let others read the file"
        ) from None
    except (ValueError, RecursionError) as error:
        raise Breakdown(f"wrote a dump that is not a JSON list of steps: {error}") from None
    calls: list[Call] = []
    by_id: dict[object, Call] = {}
    erred: set[object] = set()
    for part in (part for step in steps for part in step.content):
        key = part.tool_call_id
        if part.type == "tool-call":
            by_id[key] = Call(part.tool_name or "", part.input)
            calls.append(by_id[key])
            erred.discard(key)  # some models number their calls afresh in each step
        elif part.type == "tool-error" and key in by_id:
            by_id[key].raised(part.error)
            erred.add(key)
        elif part.type == "tool-result" and key in by_id and key not in erred:
            by_id[key].returned(part.output)
    last = steps[-1].content if steps else []
    return calls, "".join(part.text or "" for part in last if part.type == "text").strip()
