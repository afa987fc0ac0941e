"""Asking the process in `analysis.py`, and replacing it when what it has loaded is out of date."""

import asyncio
import contextlib
import sys
from pathlib import Path

import msgspec

from ..inputs import stamps, step_files
from . import analysis
from .analysis import Analysis, Finding, Question

PATIENCE_SECONDS = 30
LONGEST_ANSWER = 1 << 28


def footing(folder: Path, texts: dict[Path, str]) -> object:
    """It differs whenever the steps of the features in `folder` may, saved or not."""
    saved = stamps(step_files(folder))
    return saved, {path: text for path, text in texts.items() if path in saved}


class Analyst:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        #: By folder, as it was when the process first looked there.
        self._footings: dict[Path, object] = {}
        self._turn = asyncio.Lock()

    async def analyse(self, path: Path, texts: dict[Path, str]) -> Analysis:
        # An editor cancels requests freely, and an answer left unread would go to the next one.
        return await asyncio.shield(self._analyse(path, texts))

    async def _analyse(self, path: Path, texts: dict[Path, str]) -> Analysis:
        question = Question(str(path), {str(each): text for each, text in texts.items()})
        async with self._turn:
            if any(footing(folder, texts) != was for folder, was in self._footings.items()):
                await self.stop()
            self._footings.setdefault(path.parent, footing(path.parent, texts))
            try:
                return await asyncio.wait_for(self._ask(question), PATIENCE_SECONDS)
            except TimeoutError:
                trouble = f"loading the steps took more than {PATIENCE_SECONDS} seconds"
            except (ConnectionError, msgspec.DecodeError):
                trouble = "the check ended early, perhaps because a module of steps exits"
            await self.stop()
            return Analysis([Finding(str(path), 1, f"{trouble}; `crewspec lint` shows more")])

    async def _ask(self, question: Question) -> Analysis:
        self._process = self._process or await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", analysis.__name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=LONGEST_ANSWER,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(msgspec.json.encode(question) + b"\n")
        await self._process.stdin.drain()
        return msgspec.json.decode(await self._process.stdout.readline(), type=Analysis)

    async def stop(self) -> None:
        process, self._process, self._footings = self._process, None, {}
        if process:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
