"""What a report tells of a world with crew in it.

Files are read as they are, not through the observers: a line that breaks the contract is just
what the reader of a report wants to see.
"""

import contextlib
import json
import shlex
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ..crew.agents import result_of
from ..crew.world import CrewWorld
from ..masking import Secrets
from ..world.files import Json, json_lines, read_if_there, whole_lines
from .results import Event, Exhibit
from .timeline import clipped, command

MOST_OF_A_KIND = 12
COMMITS = "--max-count=8"
HEADLINE = ("event", "taskId", "repo", "skipReason")


def note_secrets(world: CrewWorld, secrets: Secrets) -> None:
    secrets.note_config(world.config.settings)
    with contextlib.suppress(OSError):  # a scenario may have made it unreadable
        raw = read_if_there(world.places.config / "secrets.env") or b""
        secrets.note_written(raw.decode("utf-8-sig", "replace"))


def events(world: CrewWorld, since: float) -> list[Event]:
    """From sources, agents and the log."""
    return [*_source_calls(world), *_agent_actions(world), *_log_lines(world, since)]


def _source_calls(world: CrewWorld) -> Iterator[Event]:
    for name, source in world.sources.items():
        for call in json_lines(source.journal.path):
            request, ok = call["stdin"], (call["answer"] or {}).get("ok")
            result, answer = _answer(call)
            yield Event(
                call["timestamp"],
                "source",
                " ".join([name, call["command"], *_subject(request)]),
                seconds=call["finished"] - call["timestamp"],
                result=result,
                trouble=not ok,
                detail=f"asked     {_shown(request)}\n{answer}",
            )


def _answer(call: Json) -> tuple[str, str]:
    """In a word or two, and in full."""
    answer = call["answer"]
    if listed := call.get("listed"):
        count, first = listed["count"], listed["first"]
        more = [f"… and {count - len(first):,} more"] if count > len(first) else []
        tasks = "\n          ".join([*first, *more])
        return f"{count:,} task{'s' * (count != 1)}", f"listed    {tasks or 'no task'}"
    if answer is None:
        return "failed", "answered  with the fault that the scenario gave it"
    result = answer.get("data", {}).get("result", "ok") if answer.get("ok") else "failed"
    return result, f"answered  {_shown(answer)}"


def _subject(request: object) -> list[str]:
    match request:
        case {"id": str(task), "event": {"type": str(kind)}}:
            return [task, kind]
        case {"id": str(task)}:
            return [task]
    return []


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _agent_actions(world: CrewWorld) -> Iterator[Event]:
    for launch in world.agents.launches():
        yield Event(
            launch.timestamp,
            "agent",
            f"{launch.slug} starts" + (f", launch {launch.number}" if launch.number > 1 else ""),
            detail="\n".join(launch.argv[1:]),
        )
        for action in launch.actions:
            result = result_of(action)
            title = f"{launch.slug} {action['name']}"
            yield command("agent", title, result, f"$ {shlex.join(result.argv)}\n")


def _log_lines(world: CrewWorld, since: float) -> Iterator[Event]:
    at = since
    for raw in whole_lines(world.places.log):
        text = raw.decode(errors="replace")
        try:
            line: Json = json.loads(text)
            at = datetime.fromisoformat(line["ts"]).timestamp()
            title = " ".join(str(line[key]) for key in HEADLINE if key in line)
            level = str(line["level"])
        except (ValueError, KeyError, TypeError):
            yield Event(at, "log", text, result="malformed", trouble=True, detail=text)
        else:
            trouble = level in ("warn", "error")
            yield Event(at, "log", title, result=level, trouble=trouble, detail=text)


def evidence(world: CrewWorld) -> list[Exhibit]:
    """Its state at the moment when its scenario failed."""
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
