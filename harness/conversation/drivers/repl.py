"""Any program that prints a prompt and reads a line."""

import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from ...world import regexes
from ..config import ReplSettings
from ..errors import Breakdown
from ..run_context import RunContext
from ..turns import Call, Turn, Usage
from ..values import parse_json
from .events import reported_usage
from .terminal_child import TerminalChild, on_screen

# A line break would be two turns, and the others are keys: Ctrl-C, Tab, Escape.
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")
RECENT_CHARACTERS = 8192
QUIET_SECONDS = 0.3
REPROMPT_SECONDS = 2


class Repl:
    def __init__(self, context: RunContext, settings: ReplSettings) -> None:
        self._settings = settings
        self._turns = 0
        self._folders = _dump_folders(context, settings) if settings.dump else None
        self._child = TerminalChild(context, settings.command)
        try:
            awaited = f"its first prompt, /{settings.prompt}/"
            greeting = self._read(settings.start_timeout, awaited, self._is_at_prompt)
        except BaseException:
            self._child.stop()
            raise
        self._first_prompt = greeting.rpartition("\n")[2]
        self._prompted = True

    def take(self, turn: Turn) -> None:
        if CONTROL_CHARACTER.search(turn.said):
            raise Breakdown("takes one line a turn, and this one has a line break or a control key")
        self._turns += 1
        self._pass_the_prompt()
        if self._folders:
            printed, echoes = self._dump(turn, *self._folders)
            if turn.calls or turn.answer:
                return
        else:
            self._child.type(turn.said)
            printed = self._read(self._settings.timeout, "its next prompt", self._has_settled)
            echoes = self._child.edits_its_own_line()  # the best guess: not all of those do
        printed = self._without_prompt(printed).lstrip("\n")
        turn.answer = (printed.removeprefix(f"{turn.said}\n") if echoes else printed).strip()

    def close(self, grace_seconds: float) -> None:
        self._child.stop(grace_seconds)

    def _dump(self, turn: Turn, folder: Path, folder_inside: PurePosixPath) -> tuple[str, bool]:
        """Takes the turn and fills it in from its dump.

        Returns what was printed before that, and whether the REPL echoes what is typed.
        """
        name = f"turn-{self._turns}.json"
        file = folder_inside / name
        wrote = re.compile(rf"wrote (?:(?!wrote ).){{0,200}}?to {re.escape(str(file))}")
        self._child.type(turn.said, f"/dump {file}")
        awaited = (
            'the end of the turn (the line "wrote … to FILE"; without /dump, set `dump: false`)'
        )
        printed = self._read(self._settings.timeout, awaited, lambda text, _: wrote.search(text))
        before, *_, after = wrote.split(printed)
        self._prompted = self._is_at_prompt(after, 0)
        turn.calls, turn.answer, turn.usage = _read_dump(folder / name)
        echo = f"/dump {file}\n"
        return before.replace(echo, ""), echo in before

    def _pass_the_prompt(self) -> None:
        """The prompt after a dump is no part of the next answer. A REPL need not print one."""
        if not self._prompted:
            self._read(
                self._settings.timeout + REPROMPT_SECONDS,
                "the next turn",
                lambda text, quiet: quiet > REPROMPT_SECONDS or self._is_at_prompt(text, quiet),
            )

    def _read(self, seconds: float, awaited: str, is_over: Callable[[str, float], object]) -> str:
        """Reads until `is_over(recent text, seconds since the last of it)`."""
        pieces, recent, last_heard = [], "", time.monotonic()
        for text in self._child.output(seconds, awaited):
            if text:
                pieces.append(text)
                recent, last_heard = recent[-RECENT_CHARACTERS:] + text, time.monotonic()
            if is_over(on_screen(recent), time.monotonic() - last_heard):
                return on_screen("".join(pieces))
        raise self._child.exited_early(awaited.partition(" (")[0])

    def _is_at_prompt(self, text: str, quiet_seconds: float) -> bool:
        return self._has_prompt(text)

    def _has_prompt(self, text: str) -> bool:
        try:
            return regexes.search(self._settings.prompt, text, re.NOFLAG) is not None
        except regexes.Endless as endless:
            raise Breakdown("has a `prompt` that took too long to match", str(endless)) from None

    def _has_settled(self, text: str, quiet_seconds: float) -> bool:
        """An answer that streams in may pause at something like a prompt, such as a quotation."""
        return quiet_seconds >= QUIET_SECONDS and self._is_at_prompt(text, quiet_seconds)

    def _without_prompt(self, printed: str) -> str:
        head, _, last_line = printed.rpartition("\n")
        if self._first_prompt and printed.endswith(self._first_prompt):
            return printed.removesuffix(self._first_prompt)
        return f"{head}\n" if self._has_prompt(last_line) else printed


def _dump_folders(context: RunContext, settings: ReplSettings) -> tuple[Path, PurePosixPath]:
    """A new folder for this run's dumps, as we see it and as the agent does."""
    if settings.dump_folder is None:
        return context.scratch, PurePosixPath(context.scratch)
    name = f"crewspec-{context.run_id}"
    folder = context.config_folder / Path(settings.dump_folder).expanduser() / name
    try:
        folder.mkdir(parents=True)
        folder.chmod(0o733)  # a container's user may write here, but nobody else may look
    except OSError as error:
        raise Breakdown(f"has a `dump-folder` that cannot be written: {error}") from None
    context.callback(shutil.rmtree, folder, ignore_errors=True)
    return folder, PurePosixPath(settings.dump_folder_inside or folder.parent, name)


class _DumpPart(msgspec.Struct, rename="camel"):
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


class _DumpStep(msgspec.Struct):
    content: list[_DumpPart]
    usage: Any = None


def _read_dump(path: Path) -> tuple[list[Call], str, Usage]:
    """The calls, closing text and usage of a turn, from the file that `/dump FILE` wrote."""
    try:
        steps = msgspec.convert(parse_json(path.read_text("utf-8-sig")), list[_DumpStep])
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
    answer = "".join(part.text or "" for part in last if part.type == "text").strip()
    paid = [s for s in steps if s.usage or any(p.type in ("text", "tool-call") for p in s.content)]
    usages = (reported_usage(s.usage, "inputTokens", "outputTokens", "costUsd") for s in paid)
    return calls, answer, Usage.whole(usages)
