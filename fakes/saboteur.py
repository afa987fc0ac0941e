#!/usr/bin/env python3
"""Stands in front of any program and breaks one of its promises, as `saboteur.json` says.

    saboteur '["the", "usual", "command"]' ARGUMENT...

To come between crew and a source, it links itself into the bundle as `tap-list` and the like.
A fault of its own goes to `saboteur.crash`, so that nobody takes it for a catch. Once it
has changed anything, there is a file `saboteur.effect`.
"""

from __future__ import annotations

import glob
import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys

TYPE_CHECKING = False  # importing typing would be a good part of this program's run time
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]

SELF = os.path.realpath(sys.argv[0])
TAP = "tap-"
#: The keys whose effect is told by comparing; any other has one whenever it is there.
COMPARED = ("output", "stdout", "stderr", "exit", "other_failures")
SAYS_WHEN = ("breaks", "caught_by", "spares", "during", "provided", "commands", "places", "times")
ALPHABETS = (b"abcdefghijklmnopqrstuvwxyz", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"0123456789")
GARBLED = bytes.maketrans(b"".join(ALPHABETS), b"".join(a[1:] + a[:1] for a in ALPHABETS))
PASSED_ON = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2")
SIGNALLED = 128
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


def note_effect() -> None:
    open(SELF + ".effect", "w").close()


def start(plan: Json, argv: list[str], **streams: Any) -> subprocess.Popen[bytes]:
    # A step signals the whole group, and how that ends is for the program to say.
    for number in (getattr(signal, name) for name in PASSED_ON):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    options = {"env": {**os.environ, **plan["env"]}, "close_fds": False, **streams}
    try:
        return subprocess.Popen(argv, **options)
    except OSError:  # a shell knows what to do about a program that cannot be started
        return subprocess.Popen(["/bin/sh", "-c", '"$@"', "sh", *argv], **options)


def relay(pipes: dict[int, tuple[int, str]], seconds: float | None) -> bool:
    """Pass on what has come, changed. Each pipe has its usual stream, and its change."""
    ready = select.select(list(pipes), [], [], seconds)[0]
    for pipe in ready:
        stream, change = pipes[pipe]
        if not (chunk := os.read(pipe, 1 << 20)):
            del pipes[pipe]
            continue
        sent = {"nothing": b"", "garbled": chunk.translate(GARBLED)}.get(change, chunk)
        if sent != chunk or change == "swapped":
            note_effect()
        try:
            while sent:
                sent = sent[os.write(3 - stream if change == "swapped" else stream, sent) :]
        except BrokenPipeError:  # as in `program | head`, which the program is to feel too
            os.close(pipe)
            del pipes[pipe]
    return bool(ready)


def run(plan: Json, argv: list[str]) -> int:
    if plan["output"]:
        return run_with_replacements(plan, argv)
    changed = {name: plan[name] for name in ("stdout", "stderr") if plan[name]}
    if os.path.sameopenfile(1, 2):  # as on a terminal, where a swap would change nothing
        changed = {name: change for name, change in changed.items() if change != "swapped"}
    process = start(plan, argv, **dict.fromkeys(changed, subprocess.PIPE))
    pipes = {
        getattr(process, name).fileno(): (getattr(sys, name).fileno(), change)
        for name, change in changed.items()
    }
    while pipes and process.poll() is None:
        relay(pipes, 0.02)
    code = process.wait()
    if relay(pipes, 0):  # its last words, and then the ends of its pipes
        relay(pipes, 0)
    if pipes and os.fork() == 0:  # what it has left running still holds one
        while pipes:
            relay(pipes, None)
        os._exit(0)
    return code


def run_with_replacements(plan: Json, argv: list[str]) -> int:
    process = start(plan, argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    out, errors = process.communicate()
    for printed, stream in ((out, sys.stdout), (errors, sys.stderr)):
        text = usual = printed.decode(errors="surrogateescape")
        for pattern, replacement in plan["output"].items():
            text = re.sub(pattern, replacement, text)
        if text != usual:
            note_effect()
        stream.buffer.write(text.encode(errors="surrogateescape"))
        stream.flush()
    return process.returncode


def ending(plan: Json, code: int) -> int:
    """`code` is negative for a death by a signal, which is passed on unless it is to change."""
    usual = SIGNALLED - code if code < 0 else code
    other = plan["other_failures"] if usual and plan["other_failures"] is not None else usual
    changed = int(plan["exit"].get(str(usual), other))
    if changed != usual:
        note_effect()
    elif code < 0:
        if -code != signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
        signal.raise_signal(-code)
    return changed


def wrap(plan: Json, usual: list[str], arguments: list[str]) -> int:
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
        os.execvp([*usual, *arguments][0], usual + arguments)
    if any(value for key, value in plan.items() if key not in COMPARED + SAYS_WHEN):
        note_effect()
    if "CONFIG" in places:
        bundles = os.path.join(places["CONFIG"], "task-sources", "*")
        apply("config", places["CONFIG"], "crew.config.jsonc")
        apply("manifest", bundles, "source.json")
        if plan["tasks"] or plan["event"] or plan["answer"] or plan["times"] > 1:
            tap_sources(bundles)
    shell("before")
    argv = usual + without(arguments, command["drop"]) + command["add"]
    code = shell("instead", COMMAND=shlex.join(argv)) if plan["instead"] else run(plan, argv)
    if "STATE" in places:
        apply("records", places["STATE"], "runs", "*.json")
    shell("after", EXIT=str(code))
    return ending(plan, code)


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
