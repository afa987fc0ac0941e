"""The dashboard's questions, and its view of a diff."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from groundcrew.foundation.text import printable

MOST_DIFF_LINES = 5_000

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", "#": "bold reverse", "d": "bold"}


class Confirm(ModalScreen[bool]):
    BINDINGS = [("y", "dismiss(True)", "Yes"), ("n,escape", "dismiss(False)", "No")]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        yield Static(Text(f"{printable(self._question)}\n\nGo ahead? y/n"), classes="dialog")


class Ask(ModalScreen[str]):
    BINDINGS = [("escape", "dismiss('')", "Cancel")]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Text(printable(self._question)))
            yield Input(placeholder="Enter sends it, Escape cancels")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class Diff(ModalScreen[None]):
    BINDINGS = [("q,d,escape", "dismiss", "Back")]

    def __init__(self, patch: str) -> None:
        super().__init__()
        self._lines = printable(patch.expandtabs(4)).splitlines() or ["Nothing has changed yet."]

    def compose(self) -> ComposeResult:
        text = Text(no_wrap=True, overflow="ellipsis")
        for line in self._lines[:MOST_DIFF_LINES]:
            text.append(f"{line[:500]}\n", _DIFF_STYLES.get(line[:1]))
        if more := len(self._lines[MOST_DIFF_LINES:]):
            text.append(f"and {more:,} more lines", "bold")
        with VerticalScroll(id="diff"):
            yield Static(text)
        yield Footer()
