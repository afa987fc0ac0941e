"""Cuts what claude and codex saved down to what was said, without the vendors' prompt texts."""

import json

from .model import ANSWER, QUESTION


def trim(home):
    for folder, trimmed in ((".claude", _claude), (".codex", _codex)):
        (file,) = (home / folder).rglob("*.jsonl")
        entries = trimmed([json.loads(line) for line in file.read_text().splitlines()])
        file.write_text("".join(f"{json.dumps(e, separators=(',', ':'))}\n" for e in entries))
        screen = home / f".local/state/groundcrew/sessions/todo-txt-{folder[1:]}/last-screen"
        screen.write_text("".join(filter(_was_said, screen.read_text().splitlines(True))))


def _was_said(entry):
    return QUESTION in str(entry) or ANSWER in str(entry)


def _claude(entries):
    question, answer = (entry for entry in entries if entry["type"] in ("user", "assistant"))
    return [question, answer | {"parentUuid": question["uuid"]}]


def _codex(entries):
    first, *rest = entries
    del first["payload"]["base_instructions"]
    plain = ("task_started", "token_count")
    kept = [e for e in rest if _was_said(e) or e["payload"].get("type") in plain]
    return [entry | {"ordinal": number} for number, entry in enumerate([first, *kept])]
