"""One configured source, and the calls that crew makes to it."""

import os
import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import msgspec

from groundcrew.config import secrets
from groundcrew.config.model import Config, SourceSettings
from groundcrew.foundation import clock, names, places, process
from groundcrew.foundation.errors import CrewError, did_you_mean
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log
from groundcrew.sandbox.runners import runner
from groundcrew.sources import bundles, protocol
from groundcrew.sources.confine import Call, run_confined
from groundcrew.sources.protocol import Malformed, SourceError, Task, UpdateAnswer

T = TypeVar("T")

MAX_OUTPUT_BYTES = 64_000_000
MAX_LOGGED_STDERR = 4_000

_INHERITED = re.compile(
    r"PATH|HOME|LANG|LANGUAGE|LC_\w+|TZ|(?i:(https?|all|no)_proxy)"
    r"|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class Listing(msgspec.Struct, frozen=True):
    """One poll of one source. With an `error`, the backlog is unknown rather than empty."""

    source: str
    began: str
    tasks: dict[str, Task] = {}
    malformed: list[Malformed] = []
    error: str | None = None


class Source:
    def __init__(
        self, config: Config, settings: SourceSettings, bundle: bundles.Bundle | None
    ) -> None:
        self.name = settings.source_name
        self.settings = settings
        self.bundle = bundle
        self._config = config
        self._manifest = bundle.manifest if bundle else None
        self._log = Log("acquisition", source=self.name)

    @property
    def confined(self) -> bool:
        return self.settings.sandbox and runner.is_on()

    @property
    def read_only(self) -> bool:
        return self._manifest is not None and self._manifest.commands.update is None

    @property
    def concurrent_updates(self) -> bool:
        return self._manifest is not None and self._manifest.concurrent_updates

    @property
    def manifest(self) -> bundles.Manifest:
        """Raises a SourceError if the bundle is missing or cannot be used."""
        if self.bundle is None:
            kind, known = self.settings.kind, [bundle.name for bundle in bundles.discover()]
            raise SourceError(
                f'no bundle is named "{kind}".{did_you_mean(kind, known)} '
                f"Correct the config, or install it in {places.user_bundles() / kind}."
            )
        if self.bundle.manifest is None:
            raise SourceError(self.bundle.problem)
        return self.bundle.manifest

    def watched_files(self) -> list[Path]:
        """A change to one is worth a poll. Whatever keeps it from saying comes out in that poll."""
        with suppress(CrewError, OSError):
            if entries := self.manifest.watch_paths:
                return [self._config.resolve(path) for path in self._fill(entries)]
        return []

    def poll(self, *, timeout: float | None = None) -> Listing:
        began = clock.now()
        try:
            answer = self._call(self.manifest.commands.list, {}, protocol.TaskList, timeout)
        except CrewError as error:
            return Listing(self.name, began, error=str(error))
        listing = Listing(self.name, began)
        for raw in answer.tasks:
            task = protocol.read_task(self.name, raw)
            if isinstance(task, Malformed):
                listing.malformed.append(task)
            elif listing.tasks.setdefault(task.id, task) is not task:
                listing.malformed.append(Malformed(None, f"{task.id} is listed more than once"))
        return listing

    def get(self, own_id: str) -> Task | None:
        """None also if the bundle has no `get`."""
        command = self.manifest.commands.get
        answer = self._call(command, {"id": own_id}, protocol.OneTask) if command else None
        task = protocol.read_task(self.name, answer.task) if answer else None
        return task if isinstance(task, Task) else None

    def update(self, own_id: str, event: Mapping[str, object]) -> UpdateAnswer | None:
        """None if the source is read-only."""
        command = self.manifest.commands.update
        if command is None:
            return None
        turn = Lock(f"source-{names.file_stem(self.name)}")
        with nullcontext() if self.concurrent_updates else turn:
            return self._call(command, {"id": own_id, "event": event}, UpdateAnswer)

    @cached_property
    def environment(self) -> dict[str, str]:
        inherited = {key: os.environ[key] for key in os.environ if _INHERITED.fullmatch(key)}
        passed = {key: os.environ[key] for key in self.manifest.pass_environment if os.getenv(key)}
        declared = self.manifest.environment | passed | self.settings.environment
        scratch = {"GROUNDCREW_SOURCE_SCRATCH": str(places.source_scratch(self.name))}
        return inherited | declared | self._secrets | scratch

    @cached_property
    def _secrets(self) -> dict[str, str]:
        return secrets.lookup(self.manifest.secrets)

    def _call(
        self, command: str, request: object, shape: type[T], timeout: float | None = None
    ) -> T:
        call = self._prepare(command)
        timeout = timeout or self.settings.timeout_milliseconds / 1000
        stdin = msgspec.json.encode(request) + b"\n"
        run = partial(process.run, stdin=stdin, timeout=timeout, max_output=MAX_OUTPUT_BYTES)
        try:
            call.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.confined:
                finished = run_confined(run, call)
            else:
                finished = run(call.argv, cwd=call.bundle, env=call.environment)
        except OSError as error:
            raise SourceError(
                f"cannot run {call.argv[-1]}: {error.strerror}. It must be an executable file; a "
                "script needs a #! line, with no byte-order mark and no CRLF line ending."
            ) from None
        if said := self._redact(finished.stderr.decode(errors="replace").strip()):
            self._log.info("source_stderr", command=command, stderr=said[-MAX_LOGGED_STDERR:])
        if finished.cut_off == "time":
            raise SourceError(f"it timed out: no answer in {timeout:g} s")
        if finished.cut_off == "output":
            raise SourceError(f"it wrote more than the limit of {MAX_OUTPUT_BYTES // 10**6} MB")
        try:
            return protocol.read_answer(finished, shape)
        except SourceError as error:
            raise SourceError(self._redact(str(error))) from None

    def _prepare(self, command: str) -> Call:
        assert self.bundle is not None
        # Shipped bundles need the libraries that were installed with crew.
        interpreter = process.own_python() if self.bundle.origin == "package" else []
        environment = dict(self.environment)
        # A source runs in its bundle, but a path that the user set starts at the config file.
        for entry in self.manifest.writable_paths:
            if (whole := _VARIABLE.fullmatch(entry)) and environment.get(whole[1]):
                environment[whole[1]] = str(self._config.resolve(environment[whole[1]]))
        return Call(
            source=self.name,
            argv=[*interpreter, str(self.bundle.folder / command)],
            bundle=self.bundle.folder,
            scratch=places.source_scratch(self.name),
            environment=environment,
            writable_paths=[
                self._config.resolve(path) for path in self._fill(self.manifest.writable_paths)
            ],
            network=[host_of(entry) for entry in self._fill(self.manifest.network)],
        )

    def _fill(self, entries: list[str]) -> list[str]:
        """An entry that names an unset variable grants nothing."""
        values = self.environment
        return [
            _VARIABLE.sub(lambda found: values[found[1]], entry)
            for entry in entries
            if all(values.get(name) for name in _VARIABLE.findall(entry))
        ]

    def _redact(self, text: str) -> str:
        for name, value in self._secrets.items():
            text = text.replace(value, f"<{name}>")
        return text


def host_of(entry: str) -> str:
    """`host[:port]`, from that or from a URL."""
    return entry.strip().split("://")[-1].split("/")[0].split("@")[-1]
