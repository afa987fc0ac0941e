"""`crew status --watch`. A key runs the command that a person would type."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from groundcrew.commands import attach
from groundcrew.config.model import Config
from groundcrew.dispatch.lookup import find_run
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.parallel import Job
from groundcrew.foundation.text import one_line, printable
from groundcrew.session import tmux
from groundcrew.status.dashboard import rows
from groundcrew.status.dashboard.dialogs import Ask, Confirm, Diff
from groundcrew.status.dashboard.live import Live
from groundcrew.status.dashboard.rows import Row

T = TypeVar("T")

_STEP_SECONDS = 0.1


def open_on(config: Config, reference: str | None, *, local: bool) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CrewError("the dashboard needs a terminal. `crew status` works without one.")
    app = Dashboard(Live(config, local=local), find_run(reference).task_id if reference else None)
    app.run()
    return app.return_code or 0


class Dashboard(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #banner { height: auto; padding: 0 1; background: $panel; text-style: bold; }
    #tasks { height: auto; max-height: 45%; border: none; text-wrap: nowrap; }
    #details { height: auto; max-height: 30%; padding: 0 1; border-top: solid $panel-lighten-2; }
    #screen { height: 1fr; border: round $panel-lighten-2; border-title-color: $text;
              text-wrap: nowrap; text-overflow: clip; }
    ModalScreen { align: center middle; }
    .dialog { width: 70; max-width: 95%; height: auto; padding: 1 2; border: round $accent;
              background: $surface; }
    #diff { background: $background; }
    """
    BINDINGS = [
        Binding("a", "attach", "Attach"),
        Binding("p", "pause", "Pause"),
        Binding("r", "resume", "Resume"),
        Binding("m", "merge", "Merge"),
        Binding("c", "clean", "Clean up"),
        Binding("d", "diff", "Diff"),
        Binding("s", "start", "Start"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "quit", show=False),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
    ]

    def __init__(self, live: Live, first: str | None) -> None:
        super().__init__()
        self._live, self._first = live, first
        self._rows: list[Row] = []
        self._lines: list[str] = []
        self._pending: list[tuple[Job[Any], Callable[[Any], object]]] = []
        self._banner = Static("Looking…", id="banner")
        self._list = OptionList(id="tasks")
        self._details = Static(id="details")
        self._agent_screen = Static(id="screen")

    def compose(self) -> ComposeResult:
        yield from (self._banner, self._list, self._details, self._agent_screen, Footer())

    def on_mount(self) -> None:
        self.set_interval(_STEP_SECONDS, self._step)

    def on_resize(self) -> None:
        if self._live.overview.value:
            self.call_after_refresh(self._show_overview)

    def on_option_list_option_highlighted(self) -> None:
        self._show_selection()

    def action_move(self, rows: int) -> None:
        (self._list.action_cursor_down if rows > 0 else self._list.action_cursor_up)()

    def action_attach(self) -> None:
        if task_id := self._task_id:
            self._then(lambda: attach.attachment(task_id), self._go)

    def action_pause(self) -> None:
        if task_id := self._task_id:
            self._crew("pause", task_id)

    def action_start(self) -> None:
        row, task_id = self._row, self._task_id
        if row and task_id and row.run:
            self._confirm(f"This runs {task_id} again, from the start.", "start", task_id)
        elif task_id:
            self._crew("start", task_id)

    def action_resume(self) -> None:
        row, task_id = self._row, self._task_id
        if row and task_id and row.run and row.run.is_complete:
            self.push_screen(
                Ask(f"What should the agent of {task_id} do next?"),
                lambda text: self._crew("resume", task_id, f"--message={text}") if text else None,
            )
        elif task_id:
            self._crew("resume", task_id)

    def action_merge(self) -> None:
        if task_id := self._task_id:
            question = f"This merges {task_id} into your default branch, and pushes nothing."
            self._confirm(question, "merge", task_id)

    def action_clean(self) -> None:
        if task_id := self._task_id:
            self._then(
                lambda: self._call("cleanup", task_id, "--dry-run"),
                lambda forecast: self._confirm(forecast, "cleanup", task_id),
            )

    def action_diff(self) -> None:
        if task_id := self._task_id:
            self._then(lambda: self._live.diff(task_id), lambda it: self.push_screen(Diff(it)))

    @property
    def _row(self) -> Row | None:
        index = self._list.highlighted
        return self._rows[index] if index is not None and index < len(self._rows) else None

    @property
    def _task_id(self) -> str | None:
        return self._row.task_id if self._row else None

    def _step(self) -> None:
        live = self._live
        if live.listings.step():
            live.overview.hurry()
        if live.overview.step():
            self._show_overview()
        if live.screen.step():
            self._show_screen()
        for job, use in [entry for entry in self._pending if entry[0].is_done()]:
            self._pending.remove((job, use))
            live.overview.hurry()
            try:
                use(job.result())
            except (CrewError, OSError) as error:
                self.notify(printable(describe(error)), severity="error", timeout=10, markup=False)

    def _show_overview(self) -> None:
        overview, error = self._live.overview.value, self._live.overview.error
        if error or overview is None:
            self._banner.update(Text(one_line(f"Not up to date: {error}"), "red"))
            return
        self._banner.update(Text(printable(rows.banner(overview))))
        # Rows move as their state changes, and a key must still act on the one that was chosen.
        chosen = self._row.key if self._row else self._first
        self._rows, earlier = rows.rows_of(overview), self._rows
        lines = rows.table(self._rows, self.size.width - 4)
        if [row.key for row in self._rows] != [row.key for row in earlier]:
            self._list.set_options(Option(Text.from_ansi(line)) for line in lines)
            keys = [row.key for row in self._rows]
            self._list.highlighted = keys.index(chosen) if chosen in keys else 0 if keys else None
        else:
            for index, (line, old) in enumerate(zip(lines, self._lines, strict=True)):
                if line != old:
                    self._list.replace_option_prompt_at_index(index, Text.from_ansi(line))
        self._lines = lines
        self._show_selection()

    def _show_selection(self) -> None:
        row = self._row
        about = rows.details(row, self.size.width - 2) if row else "There are no tasks."
        self._details.update(Text.from_ansi(about))
        if self._live.selected != self._task_id:
            self._live.selected = self._task_id
            self._live.screen.hurry()
        self._show_screen()

    def _show_screen(self) -> None:
        owner, shown = self._live.screen.value or (None, "")
        run = self._row.run if self._row else None
        lines = printable(shown).split("\n") if owner == self._task_id else []
        self._agent_screen.update(Text("\n".join(lines[-self._agent_screen.size.height :])))
        live = run is not None and run.session == "alive"
        self._agent_screen.border_title = (
            "screen" if live else "last screen" if any(lines) else None
        )

    def _go(self, way: tmux.Attachment) -> None:
        with self.suspend() if way.takes_terminal else nullcontext():
            done = subprocess.run(way.argv, env=way.environment, stderr=subprocess.PIPE)
        if done.returncode:
            raise CrewError(f"tmux: {done.stderr.decode(errors='replace')}")

    def _confirm(self, question: str, *words: str) -> None:
        self.push_screen(Confirm(question), lambda yes: self._crew(*words) if yes else None)

    def _crew(self, *words: str) -> None:
        self._then(lambda: self._call(*words), lambda said: self.notify(said, markup=False))

    def _call(self, *words: str) -> str:
        environment = os.environ | {"GROUNDCREW_CONFIG": str(self._live.config.file)}
        argv = process.own_python("-m", "groundcrew", *words)
        finished = process.run(argv, env=environment)
        if not finished.ok:
            raise CrewError(finished.complaint.removeprefix("crew: "))
        return (finished.stdout + finished.stderr).decode(errors="replace").strip() or "Done."

    def _then(self, work: Callable[[], T], use: Callable[[T], object]) -> None:
        self._pending.append((Job(work), use))

    async def action_quit(self) -> None:
        if self._pending:  # leaving would end it half way
            question = "A command is still at work, and quitting interrupts it."
            self.push_screen(Confirm(question), lambda yes: self.exit() if yes else None)
        else:
            self.exit()
