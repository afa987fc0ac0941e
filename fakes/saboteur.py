#!/usr/bin/env python3
"""Stands in front of any crew and breaks one of its promises, as `saboteur.json` beside it says.

    saboteur '["the", "crew", "command"]' ARGUMENT...

To come between crew and a source, it links itself into the bundle as `tap-list` and the like.
A fault of its own goes to `saboteur.crash`, so that nobody takes it for a catch.
"""

from __future__ import annotations

import glob
import json
import os
import re
import shlex
import subprocess
import sys

TYPE_CHECKING = False  # importing typing would be a good part of this program's run time
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]

SELF = os.path.realpath(sys.argv[0])
TAP = "tap-"
HELPERS = """
rewrite() { file=$1; shift; "$@" < "$file" > "$NOTES.new"; cat "$NOTES.new" > "$file"; }
in_clones() { for git in "$BASE"/*/.git; do (cd "${git%/.git}" && eval "$1"); done; }
in_worktrees() { for git in "$WORKSPACES"/*/*/.git; do (cd "${git%/.git}" && eval "$1"); done; }
as_usual() { eval "$COMMAND"; }
"""


def patched(value: Any, patch: Any) -> Any:
    """JSON Merge Patch, except that a mapping patches each item of a list; see also `$` words."""
    if patch == "$negated":
        return -value if value else value
    if patch == "$first":
        return value[:1] if value else value
    if not isinstance(patch, dict):
        return patch
    if isinstance(value, list):
        return [patched(item, patch) for item in value]
    result = dict(value or {})
    for key, change in patch.items():
        new = patched(result.get(key), change)
        if new is None or (new == {} and key not in result):
            result.pop(key, None)
        else:
            result[key] = new
    return result


def edit(pattern: str, change: Callable[[Json], Json]) -> None:
    """Files that are not JSON, after any comment header, are the scenario's own doing."""
    for path in glob.glob(pattern):
        with open(path, encoding="utf-8") as file:
            text = file.read()
        try:
            old = json.loads(text[text.find("{") :])
        except ValueError:
            continue
        draft = f"{path}.{os.getpid()}"
        with open(draft, "w", encoding="utf-8") as file:
            json.dump(change(old), file)
        os.replace(draft, path)


def tap(plan: Json, command: str) -> int:
    """Be the source's command, with what goes in and comes out altered."""
    request = json.load(sys.stdin.buffer)
    if "event" not in request or plan["event_type"] not in (None, request["event"]["type"]):
        plan = {**plan, "event": {}, "answer": {}, "times": 1}
    request = patched(request, {"event": plan["event"]})
    real = os.path.join(os.path.dirname(os.path.abspath(sys.argv[0])), command)
    for _ in range(plan["times"]):
        done = subprocess.run([real], input=json.dumps(request).encode(), stdout=subprocess.PIPE)
    if done.returncode == 0:
        data = {"tasks": plan["tasks"], "task": plan["tasks"], **plan["answer"]}
        answer = json.loads(done.stdout)
        for key in set(data).intersection(answer.get("data", {})):
            answer["data"][key] = patched(answer["data"][key], data[key])
        print(json.dumps(answer))
    return done.returncode


def tap_sources(bundles: str) -> None:
    def tapped(manifest: Json) -> Json:
        return {**manifest, "commands": {c: f"./{TAP}{c}" for c in manifest["commands"]}}

    for bundle in glob.glob(bundles):
        for command in ("list", "get", "update"):
            link = os.path.join(bundle, TAP + command)
            if not os.path.lexists(link):
                os.symlink(SELF, link)
    edit(os.path.join(bundles, "source.json"), tapped)


def without(arguments: list[str], options: dict[str, int]) -> list[str]:
    """`options` says how many words each takes up."""
    kept, skip = [], 0
    for word in arguments:
        name, joined, _ = word.partition("=")
        if skip:
            skip -= 1
        elif name in options:
            skip = 0 if joined else options[name] - 1
        else:
            kept.append(word)
    return kept


def run(plan: Json, argv: list[str]) -> int:
    environment = {**os.environ, **plan["env"]}
    if not plan["output"]:
        return subprocess.call(argv, env=environment)
    done = subprocess.run(argv, env=environment, capture_output=True, encoding="utf-8")
    for text, stream in ((done.stdout, sys.stdout), (done.stderr, sys.stderr)):
        for pattern, replacement in plan["output"].items():
            text = re.sub(pattern, replacement, text)
        stream.write(text)
    return done.returncode


def wrap(plan: Json, crew: list[str], arguments: list[str]) -> int:
    matching = [c for c in plan["commands"] if arguments[: len(c["words"])] == c["words"]]
    command: Json = matching[0] if matching else {}
    operands = arguments[len(command.get("words", [])) :]
    operand = operands[0] if operands else ""
    slug = "" if operand.startswith("-") else re.sub(r"[^a-z0-9]+", "-", operand.lower()).strip("-")
    places = plan["places"]

    def shell(key: str, **more: str) -> int:
        if not plan[key]:
            return 0
        return subprocess.call(
            ["/bin/sh", "-c", HELPERS + plan[key]],
            env={**os.environ, **places, "SLUG": slug, **more},
            stdin=subprocess.DEVNULL,
            stdout=None if key == "instead" else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def apply(key: str, *path: str) -> None:
        if plan[key]:
            edit(os.path.join(*path), lambda old: patched(old, plan[key]))

    if not command or shell("provided") != 0:
        os.execvp(crew[0], crew + arguments)
    bundles = os.path.join(places["CONFIG"], "task-sources", "*")
    apply("config", places["CONFIG"], "crew.config.jsonc")
    apply("manifest", bundles, "source.json")
    if plan["tasks"] or plan["event"] or plan["answer"] or plan["times"] > 1:
        tap_sources(bundles)
    shell("before")
    argv = crew + without(arguments, command["drop"]) + command["add"]
    code = shell("instead", COMMAND=shlex.join(argv)) if plan["instead"] else run(plan, argv)
    apply("records", places["STATE"], "runs", "*.json")
    shell("after", EXIT=str(code))
    return int(plan["exit"].get(str(code), code))


def main() -> int:
    with open(SELF + ".json", encoding="utf-8") as file:
        plan = json.load(file)
    name = os.path.basename(sys.argv[0])
    if name.startswith(TAP):
        return tap(plan, name[len(TAP) :])
    return wrap(plan, json.loads(sys.argv[1]), sys.argv[2:])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception as error:
        with open(SELF + ".crash", "a", encoding="utf-8") as crash:
            print(repr(error), file=crash)
        raise
