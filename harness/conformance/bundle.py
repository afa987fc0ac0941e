"""The bundle under test, called as crew would call it."""

import contextlib
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import msgspec
import pyjson5

from ..crew.contract import slug
from ..crew.protocol import Answer, OneTask, Task, TaskList
from ..world.files import Json
from ..world.polling import Expect, Mismatch
from .protocol import Manifest, UpdateResult

T = TypeVar("T")

_INHERITED = re.compile(r"PATH|HOME|LANG|LC_\w+|(?i:\w+_proxy)|SSL_CERT_\w+|\w+_CA_(BUNDLE|CERTS)")


def locate(path: str) -> Path | None:
    folder = Path(path).expanduser().resolve()
    places = [folder.parent if folder.name == "source.json" else folder, _shipped() / path]
    return next((place for place in places if (place / "source.json").is_file()), None)


def _shipped() -> Path:
    spec = find_spec("groundcrew")
    assert spec
    assert spec.origin
    return Path(spec.origin).resolve().with_name("bundles")


class Bundle:
    def __init__(
        self,
        folder: Path,
        scratch: Path,
        settings: dict[str, str],
        writable_task: str | None,
        timeout: float,
    ) -> None:
        self.folder, self.writable_task = folder, writable_task
        self.expect = Expect(0)
        self.run_id = ""
        self.listings: list[list[Task]] = []
        self.results: list[UpdateResult] = []
        self.printed = ""
        self._scratch, self._settings, self._timeout = scratch, settings, timeout
        self._files_at_first = self._files()

    @cached_property
    def manifest(self) -> Manifest:
        try:
            text = (self.folder / "source.json").read_text("utf-8-sig")
            return msgspec.convert(pyjson5.decode(text), Manifest)
        except (ValueError, pyjson5.Json5Exception) as error:
            raise Mismatch("a protocol 1 source.json", str(error)) from None

    @cached_property
    def environment(self) -> dict[str, str]:
        manifest = self.manifest
        passed = {
            k: v for k, v in os.environ.items() if k in manifest.secrets or _INHERITED.fullmatch(k)
        }
        own = {"GROUNDCREW_SOURCE_SCRATCH": str(self._scratch), "PYTHONDONTWRITEBYTECODE": "1"}
        return manifest.environment | passed | self._settings | own

    def command(self, name: str) -> str:
        return str(getattr(self.manifest.commands, name))

    def missing_programs(self) -> list[str]:
        commands = filter(None, msgspec.structs.astuple(self.manifest.commands))
        programs = [*(str(self.folder / path) for path in commands), *self.manifest.prerequisites]
        return [program for program in programs if not shutil.which(program)]

    def changed_files(self) -> list[str]:
        return sorted({path for path, _ in self._files() ^ self._files_at_first})

    def leaked_secrets(self) -> list[str]:
        values = {name: self.environment.get(name) for name in self.manifest.secrets}
        return [name for name, value in values.items() if value and value in self.printed]

    def clashing_ids(self) -> list[list[str]]:
        by_slug: dict[str, list[str]] = {}
        for task in self.listings[-1]:
            by_slug.setdefault(slug(f"source:{task.id}"), []).append(task.id)
        return [ids for ids in by_slug.values() if len(ids) > 1]

    def list_tasks(self, request: Json | None = None) -> list[Task]:
        self.listings.append(self._data("list", request or {}, TaskList).tasks)
        return self.listings[-1]

    def get(self, task_id: str) -> Task:
        return self._data("get", {"id": task_id}, OneTask).task

    def update(self, event: Json) -> None:
        assert self.writable_task, "no task may be written to"
        if event["type"] == "claimed":
            self.run_id = f"r_{secrets.token_hex(4)}"
        request = {"id": self.writable_task, "event": {**event, "runId": self.run_id}}
        self.results.append(self._data("update", request, UpdateResult))

    def call(self, name: str, request: Json) -> Answer:
        status, stdout, stderr = self._run(name, msgspec.json.encode(request))
        self.printed += stdout + stderr
        seen = self._hidden(f"exit {status}\nstdout: {stdout[:1000]}\nstderr: {stderr[-1000:]}")
        try:
            answer = msgspec.json.decode(stdout, type=Answer)
        except msgspec.DecodeError as error:
            raise Mismatch(f"one JSON answer on the stdout of {name} ({error})", seen) from None
        if answer.ok and status:
            raise Mismatch(f'{name} to exit 0 when it answers "ok": true', seen)
        if not answer.ok and not answer.error:
            raise Mismatch(f'{name} to give error.message when it answers "ok": false', seen)
        return answer

    def _data(self, name: str, request: Json, shape: type[T]) -> T:
        answer = self.call(name, request)
        if answer.error and not answer.ok:
            raise Mismatch(f"{name} to succeed", self._hidden(answer.error.message))
        try:
            return msgspec.convert(answer.data, shape)
        except msgspec.ValidationError as error:
            raise Mismatch(f"the data of {name} to fit the protocol", str(error)) from None

    def _run(self, name: str, request: bytes) -> tuple[int, str, str]:
        # A shipped bundle needs the libraries that were installed with it.
        interpreter = [sys.executable, "-P"] if self.folder.parent == _shipped() else []
        argv, pipe = [*interpreter, str(self.folder / self.command(name))], subprocess.PIPE
        try:
            process = subprocess.Popen(
                argv,
                cwd=self.folder,
                env=self.environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
        except OSError as error:
            raise Mismatch(
                f"{name} to be a program, or a script with a #! line", str(error)
            ) from None
        with process:
            try:
                stdout, stderr = process.communicate(request + b"\n", self._timeout)
            except subprocess.TimeoutExpired:
                raise Mismatch(f"{name} to end within {self._timeout:g} s", "no end") from None
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
        return process.returncode, stdout.decode(errors="replace"), stderr.decode(errors="replace")

    def _hidden(self, text: str) -> str:
        for name in self.leaked_secrets():
            text = text.replace(self.environment[name], f"<{name}>")
        return text

    def _files(self) -> set[tuple[str, int]]:
        paths = (path for path in self.folder.rglob("*") if "__pycache__" not in path.parts)
        return {(str(path), path.stat().st_mtime_ns) for path in paths if path.is_file()}
