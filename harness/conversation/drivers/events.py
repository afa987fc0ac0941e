"""What the structured output of agents has in common."""

import contextlib
import math
from collections import deque
from collections.abc import Iterator
from typing import Any

from ..child_process import Child
from ..turns import Usage
from ..values import as_data, field

CliEvent = dict[str, Any]

END_OF_TURN = "the end of the turn"


class EventReader:
    """One JSON object a line. Other lines, such as a wrapper script's banner, are passed over."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._partial: list[str] = []
        self._lines: deque[str] = deque()

    def read(self, seconds: float, awaited: str = END_OF_TURN) -> Iterator[CliEvent]:
        """The caller stops at the event that ends its turn: running out is a breakdown."""
        yield from self._waiting()  # what came on the heels of the last event that was wanted
        for text in self._child.output(seconds, awaited):
            first, *rest = text.split("\n")
            self._partial.append(first)
            for piece in rest:
                self._lines.append("".join(self._partial))
                self._partial = [piece]
            yield from self._waiting()
        raise self._child.exited_early(awaited)

    def _waiting(self) -> Iterator[CliEvent]:
        while self._lines:
            event = as_data(self._lines.popleft())
            if isinstance(event, dict):
                yield event

    @contextlib.contextmanager
    def understanding(self, kind: object) -> Iterator[None]:
        try:
            yield
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            message = f'printed a "{kind}" event of an unknown shape ({error!r})'
            raise self._child.breakdown(message) from None


def content_value(content: Any) -> Any:
    """A tool's result as text, when its list of blocks holds nothing else."""
    if isinstance(content, list) and all(block.get("type") == "text" for block in content):
        return "\n".join(block["text"] for block in content)
    return content


def reported_usage(report: Any, input_key: str, output_key: str, cost_key: str) -> Usage:
    """The figures under an agent's own names for them. What is no amount counts as not said."""
    read, written, cost = (_amount(field(report, key)) for key in (input_key, output_key, cost_key))
    return Usage(
        None if read is None else int(read), None if written is None else int(written), cost
    )


def _amount(value: Any) -> float | None:
    return value if type(value) in (int, float) and 0 <= value < math.inf else None
