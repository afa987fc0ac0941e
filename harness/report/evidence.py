"""The state of a world at the moment when its scenario failed."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from ..crew.world import CrewWorld
from ..world.files import read_if_there
from .results import Exhibit
from .timeline import clipped

MOST_OF_A_KIND = 12
COMMITS = "--max-count=8"


def evidence(world: CrewWorld) -> list[Exhibit]:
    exhibits = [*_records(world), *_git(world), *_screens(world)]
    return [Exhibit(each.kind, clipped(each.title), clipped(each.text)) for each in exhibits]


def _records(world: CrewWorld) -> Iterator[Exhibit]:
    for path in [*world.state.record_files()[:MOST_OF_A_KIND], world.places.verdicts]:
        if raw := read_if_there(path):
            text = raw.decode(errors="replace")
            with contextlib.suppress(ValueError):
                text = json.dumps(json.loads(text), indent=2, ensure_ascii=False)
            yield Exhibit("record", str(path.relative_to(world.places.state)), text)


def _git(world: CrewWorld) -> Iterator[Exhibit]:
    def asked(folder: Path, *commands: list[str]) -> Exhibit:
        answers = [
            "\n".join([f"$ git {' '.join(words)}", *world.git.ask(folder, *words)])
            for words in commands
        ]
        texts = (str(folder), "\n\n".join(answers))
        return Exhibit("git", *(text.replace(f"{world.home}/", "~/") for text in texts))

    for repo in world.git.clones()[:MOST_OF_A_KIND]:
        yield asked(world.places.clone(repo), ["worktree", "list"], ["branch", "--all", "-v"])
        for worktree in list(world.git.worktrees(repo))[:MOST_OF_A_KIND]:
            yield asked(worktree, ["status", "--short", "--branch"], ["log", "--oneline", COMMITS])


def _screens(world: CrewWorld) -> Iterator[Exhibit]:
    for session, alive in list(world.tmux.sessions().items())[:MOST_OF_A_KIND]:
        title = session if alive else f"{session} (exited)"
        yield Exhibit("screen", title, world.tmux.screen(session))
